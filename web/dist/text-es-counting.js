export default {"counting.tap":"Toca el {cell}"};
