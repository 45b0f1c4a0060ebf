// For pages inside an LMS's frame. It runs before their own scripts.
{
  const LEAST_HEIGHT = 600;

  // The frame has a session of its own, and nothing else tells the server which one a script means.
  const plainFetch = fetch;
  window.fetch = (resource, options) => {
    const request = new Request(resource, options);
    if (new URL(request.url).origin === location.origin) request.headers.set("X-Lingauge-Frame", "1");
    return plainFetch(request);
  };

  addEventListener("DOMContentLoaded", () => {
    new ResizeObserver(() => {
      const height = Math.max(LEAST_HEIGHT, Math.ceil(document.documentElement.getBoundingClientRect().height));
      parent.postMessage({ subject: "lti.frameResize", height }, "*");
    }).observe(document.documentElement);

    // It is the LMS's page that scrolls, and it would stay at the foot of the page before.
    const before = document.referrer.replace(location.origin, "");
    if (before.startsWith("/") && !before.startsWith("/lti/") && !location.hash) {
      parent.postMessage({ subject: "lti.scrollToTop" }, "*");
    }
  });
}
