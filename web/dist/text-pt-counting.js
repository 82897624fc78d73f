export default {"counting.tap":"Toque no {cell}"};
