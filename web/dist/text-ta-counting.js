export default {"counting.tap":"{cell}-⁠ஐத் தொடு"};
