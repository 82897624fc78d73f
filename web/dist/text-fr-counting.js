export default {"counting.tap":"Touche le {cell}"};
