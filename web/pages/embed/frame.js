// In an iframe, strips the page down to its figure, and tells the page around how tall that is.

function postHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  // Nothing is there between one figure and the next, and the host's page should not jump.
  if (height > 0) parent.postMessage({ type: "queuescope:height", height }, "*");
}

if (parent !== window) {
  document.documentElement.classList.add("framed");
  new ResizeObserver(postHeight).observe(document.body);
}
