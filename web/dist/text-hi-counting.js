export default {"counting.tap":"{cell} छुएँ"};
