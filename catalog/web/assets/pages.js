// Conveniences. Every page but the map works without them.

function openMenus() {
  return document.querySelectorAll(".menu[open]");
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") {
    for (const menu of openMenus()) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  } else if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) {
    target.form.requestSubmit();
  } else if (key === "/" && !target.matches("input, textarea")) {
    event.preventDefault();
    const search = document.querySelector("input[name=q], input[type=search]");
    search?.focus();
    search?.select();
  } else if (!target.matches("input, textarea, select") && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) {
    const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
    if (!control) return;
    event.preventDefault();
    control.matches("input") ? control.focus() : control.click();
  }
});

addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = menu.contains(event.target);
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.onclick = async () => {
    const source = document.getElementById(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages that are neither local nor HTTPS.
      getSelection().selectAllChildren(source);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
}

// Ticks outlast paging and sorting, until they are used. Those of other pages are sent unseen.
const ticked = document.querySelector("option[value=ticked]");
if (ticked) {
  const { form } = ticked;
  const boxes = [...document.querySelectorAll(".tick")];
  const address = new URLSearchParams(location.search);
  const name = `ticks ${JSON.stringify([location.pathname, address.get("q") ?? "", address.get("about") ?? ""])}`;
  const elsewhere = form.appendChild(Object.assign(document.createElement("span"), { hidden: true }));
  const clear = Object.assign(document.createElement("button"), { type: "button", textContent: "Untick all" });
  ticked.parentElement.after(clear);
  const show = (keys) => {
    const others = new Set(keys);
    for (const box of boxes) box.checked = others.delete(box.value);
    elsewhere.replaceChildren(...[...others].map((value) => Object.assign(document.createElement("input"), { type: "hidden", name: "key", value })));
    ticked.text = `The ${keys.length || ""} ticked ${keys.length === 1 ? "paper" : "papers"}`;
    clear.hidden = !keys.length;
    if (keys.length) form.closest("details").open = true;
  };
  const store = (keys) => (show(keys), sessionStorage.setItem(name, JSON.stringify(keys)));
  const now = () => new FormData(form).getAll("key");
  addEventListener("change", ({ target }) => target.matches(".tick") && store(now()));
  clear.onclick = () => store([]);
  // They are used up by sending. A form that is refused comes back with them.
  form.addEventListener("submit", () => sessionStorage.removeItem(name));
  addEventListener("pageshow", () => {
    const refused = JSON.parse(ticked.dataset.refused);
    store(refused.length ? refused : JSON.parse(sessionStorage.getItem(name) ?? "[]"));
  });
}

// Files can be dropped anywhere on a page that takes them, and too many are refused before sending.
const files = document.querySelector("input[type=file]");
if (files) {
  files.onchange = () => {
    const size = [...files.files].reduce((sum, file) => sum + file.size, 0);
    files.setCustomValidity(size > files.dataset.limit ? `An upload can have at most ${files.dataset.limit / 1e6} MB.` : "");
  };
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      files.form.classList.toggle("over", name === "dragover");
      if (name !== "drop") return;
      const all = new DataTransfer();
      for (const file of [...files.files, ...event.dataTransfer.files]) all.items.add(file);
      files.files = all.files;
      files.onchange();
    });
  }
}

// A form that is sent again within this time is a double click.
const DOUBLE_CLICK = 1500;
let lastSent = -Infinity;

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (event.timeStamp - lastSent < DOUBLE_CLICK) return event.preventDefault();
  lastSent = event.timeStamp;
  if (form.matches(".drop")) return;
  const waiting = Object.assign(document.createElement("p"), { className: "notice", role: "status" });
  waiting.textContent = "Waiting for another command to finish writing. This will be saved then.";
  const timer = setTimeout(() => form.after(waiting), 1500);
  addEventListener("pagehide", () => (clearTimeout(timer), waiting.remove()), { once: true });
});

// After Back, a browser refills a form with what was last typed, above an earlier search's results.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  setTimeout(() => document.querySelectorAll("form:not([method=post])").forEach((form) => form.reset()));
});
