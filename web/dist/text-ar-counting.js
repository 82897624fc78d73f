export default {"counting.tap":"المس {cell}"};
