// The search takes ":" for a field and "-" for "without", so a pasted error would find nothing.
// This gives its worker only the words.
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message, ...rest) {
  if (typeof message?.data === "string") {
    const words = message.data.match(/[\p{L}\p{N}_]+/gu) ?? [];
    const last = words.at(-1)?.length > 2 ? words.length - 1 : -1; // it may not be typed to its end
    message = { ...message, data: words.map((w, i) => (i === last ? `${w} ${w}*` : w)).join(" ") };
  }
  return post.call(this, message, ...rest);
};
