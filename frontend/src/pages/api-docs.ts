import { find } from "../shared/dom";

interface System {
  React: { createElement(type: unknown, props: object | null, ...children: unknown[]): unknown };
  getComponent(name: string, withState: boolean): unknown;
}

interface Groups {
  keySeq(): Iterable<string>;
  filter(keep: (routes: unknown, tag: string) => boolean): Groups;
}

interface ListProps {
  specSelectors: { taggedOperations(): Groups };
}

declare function SwaggerUIBundle(options: object): void;

/** The page has its own heading and its reader is signed in, so only the routes are wanted. */
function routesOnly({ React, getComponent }: System) {
  const parts = ["SvgAssets", "errors", "operations", "Webhooks"];
  const draw = (name: string) => React.createElement(getComponent(name, true), null);
  const Routes = () => React.createElement("div", { className: "swagger-ui" }, ...parts.map(draw));
  return { components: { Routes, authorizeOperationBtn: () => null } };
}

/** Of a long list Swagger UI draws only what is in view, and the browser cannot find the rest. */
function listForEachTag({ React }: System) {
  const operations = (List: unknown) => (props: ListProps) => {
    const groups = props.specSelectors.taggedOperations();
    return Array.from(groups.keySeq(), (key) => {
      const taggedOperations = () => groups.filter((_, tag) => tag === key);
      const specSelectors = { ...props.specSelectors, taggedOperations };
      return React.createElement(List, { ...props, key, specSelectors });
    });
  };
  return { wrapComponents: { operations } };
}

const root = find("#api-docs");
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);

dark.addEventListener("change", followScheme);
followScheme();
SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  plugins: [routesOnly, listForEachTag],
  layout: "Routes",
  // Highlighting sets style attributes, which the content security policy refuses.
  syntaxHighlight: false,
  // People copy the curl command that it shows, and their CSRF token must not go with it.
  showMutatedRequest: false,
  requestInterceptor(request: { headers: Record<string, string | undefined> }) {
    request.headers["X-CSRFToken"] = root.dataset.csrfToken;
    return request;
  },
});

// Swagger UI leaves these out of reach of a keyboard or a screen reader.
new MutationObserver(() => {
  for (const example of root.querySelectorAll("pre")) example.tabIndex = 0;
  for (const table of root.querySelectorAll("table[role]")) table.removeAttribute("role");
  for (const field of root.querySelectorAll(":is(input, select, textarea):not([aria-label])")) {
    const row = field.closest("tr");
    field.ariaLabel = row?.dataset.paramName ?? row?.dataset.propertyName ?? "Request body";
  }
}).observe(root, { childList: true, subtree: true });
