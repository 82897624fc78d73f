export default {"counting.tap":"Ketuk {cell}"};
