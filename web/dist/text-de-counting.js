export default {"counting.tap":"Tippe auf {cell}"};
