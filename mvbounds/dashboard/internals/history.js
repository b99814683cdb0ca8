// Streamlit adds a history entry each time that the server changes the URL, also to correct it.
// Here the first change after a click or a key makes an entry, and later ones amend it.
if (!window.mvboundsHistory) {
  window.mvboundsHistory = true;
  const push = history.pushState.bind(history);
  const amend = history.replaceState.bind(history);
  const sorted = (url) => {
    const address = new URL(url, location.href);
    address.searchParams.sort();
    return address.href;
  };
  // Streamlit keeps the scroll position, but a page's warnings stand at its top.
  let path = location.pathname;
  const startAtTheTop = () => {
    if (path !== location.pathname) document.querySelector(".stMain")?.scrollTo(0, 0);
    path = location.pathname;
  };
  addEventListener("popstate", startAtTheTop);
  let acted = false;
  for (const name of ["pointerup", "keydown"]) addEventListener(name, () => (acted = true), true);
  addEventListener("popstate", () => (acted = false), true);
  history.pushState = history.replaceState = (state, title, url) => {
    const isNew = acted && sorted(url ?? "") !== sorted(location.href);
    if (isNew) acted = false;
    (isNew ? push : amend)(state, title, url);
    startAtTheTop();
  };
}
