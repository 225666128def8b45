/* global document, SwaggerUIBundle */
// Starts Swagger UI on the API's browsable page.
const domNode = document.getElementById("reference");
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  deepLinking: true,
  validatorUrl: null,
  // Its own is a link inside a button, which screen readers cannot reach. Opening an operation still sets the address.
  plugins: [({ React }) => ({ components: { DeepLink: ({ text }) => React.createElement("span", null, text) } })],
  requestInterceptor(request) {
    if (request.method && request.method !== "GET") request.headers["X-CSRFToken"] = domNode.dataset.csrfToken;
    return request;
  },
});
