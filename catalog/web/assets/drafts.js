// What is typed into a box with `data-draft` stays until the server says that it was saved.
//
// A draft is stored twice: for its tab, so that another tab's typing cannot replace it, and for the
// browser, so that it outlasts the tab. It has the `text`, the saved text that it started `from`,
// and the id of the form that it was last `sent` with.

const stores = ["sessionStorage", "localStorage"].map((name) => (use) => {
  try {
    return use(globalThis[name]);
  } catch {
    // A browser that stores nothing, or no more, keeps no drafts.
  }
});
const [inTab, inBrowser] = stores;
const prefix = `draft ${document.body.dataset.drafts} `;
const plain = (text) => text.trim().replace(/\s+/g, " ");
const read = (store, name) => store((each) => JSON.parse(each.getItem(prefix + name)));
const write = (store, name, draft) => store((each) => each.setItem(prefix + name, JSON.stringify(draft)));
const remove = (store, name) => store((each) => each.removeItem(prefix + name));
const namesIn = (store) => (store(Object.keys) ?? []).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
const draftOf = (name) => read(inTab, name) ?? read(inBrowser, name);
const savedIn = (field) => field.dataset.saved ?? "";
const isChanged = (field) => plain(field.value) !== plain(savedIn(field));
const fields = new Map([...document.querySelectorAll("[data-draft]")].map((field) => [field.dataset.draft, field]));

function forget(name) {
  const text = draftOf(name)?.text;
  for (const store of stores) if (read(store, name)?.text === text) remove(store, name);
}

function keep(field, more) {
  if (!isChanged(field)) return forget(field.dataset.draft);
  for (const store of stores) write(store, field.dataset.draft, { text: field.value, from: savedIn(field), ...more });
}

function tell(field, text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice conflict", role: "alert", textContent: text });
  field.after(notice);
  return notice;
}

function forgetSaved() {
  const ids = [/(?:^|; )catalog_saved=(\w+)/.exec(document.cookie)?.[1], document.querySelector("[data-kept]")?.dataset.kept];
  for (const store of stores) {
    for (const name of namesIn(store)) if (ids.some((id) => id && id === read(store, name)?.sent)) remove(store, name);
  }
}

function restore(field, draft) {
  // Another tab may have saved the same text.
  const listed = [...(field.closest("section")?.querySelectorAll(".note, .tag a") ?? [])].map((each) => each.textContent);
  if ([savedIn(field), ...listed].map(plain).includes(plain(draft.text))) return forget(field.dataset.draft);
  // A form that was refused comes back with its text.
  if (plain(field.defaultValue) === plain(savedIn(field))) field.value = draft.text;
  write(inTab, field.dataset.draft, draft);
  field.closest("details")?.setAttribute("open", "");
  if (plain(draft.from) === plain(savedIn(field))) return;
  const notice = tell(field, `This was changed meanwhile, to “${savedIn(field)}”. Your text is not saved, and would replace that. `);
  const discard = notice.appendChild(Object.assign(document.createElement("button"), { type: "button", textContent: "Discard mine" }));
  discard.onclick = () => ((field.value = savedIn(field)), keep(field), notice.remove());
}

// The rewriting of a note that is no longer there goes to the box for a new one.
function adoptOrphans(field) {
  for (const name of new Set(stores.flatMap(namesIn))) {
    const draft = name.startsWith(`${field.dataset.draft} `) && !fields.has(name) && draftOf(name);
    if (!draft) continue;
    forget(name);
    if ([...fields.values()].some((each) => each.name === field.name && plain(savedIn(each)) === plain(draft.text))) continue;
    if (!plain(field.value).includes(plain(draft.text))) field.value = [field.value, draft.text].filter(Boolean).join("\n\n");
    keep(field);
    tell(field, "The note that you were rewriting was changed or deleted meanwhile. Your text is here, and is not saved.");
  }
}

forgetSaved();
for (const [name, field] of fields) {
  const draft = draftOf(name);
  if (draft) restore(field, draft);
  field.addEventListener("input", () => keep(field));
}
document.querySelectorAll("[data-adopts]").forEach(adoptOrphans);

addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
  const id = form.querySelector("[data-sending]");
  if (!id || defaultPrevented) return;
  id.value = Math.random().toString(36).slice(2);
  for (const field of fields.values()) {
    const isUsed = field.form === form && [undefined, submitter?.value].includes(field.dataset.usedBy);
    if (isUsed && isChanged(field)) keep(field, { sent: id.value });
  }
});

// Another tab may have saved its own text, and so removed the browser's copy of this one.
addEventListener("pagehide", () => {
  for (const name of fields.keys()) {
    const draft = read(inTab, name);
    if (draft && !read(inBrowser, name)) write(inBrowser, name, draft);
  }
});
