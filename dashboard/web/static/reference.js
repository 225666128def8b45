/* global document, SwaggerUIBundle */
// Starts Swagger UI on the API's browsable page.
const domNode = document.getElementById("reference");
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  deepLinking: true,
  validatorUrl: null,
  requestInterceptor(request) {
    if (request.method && request.method !== "GET") request.headers["X-CSRFToken"] = domNode.dataset.csrfToken;
    return request;
  },
});
