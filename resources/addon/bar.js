// The bar above a message. It lives in a closed shadow tree, which the mail's styles do not reach.

const STYLE = `
  :host { all: initial !important; display: block !important; position: relative !important;
          z-index: 2147483647 !important; }
  @media print { :host { display: none !important; } }
  section { --spam: #b3301f; --ham: #0b6e60; --unsure: #805800; --line: #cfd2d8;
            font: message-box; font-size: 13px; color: #1d2026; background: #f3f4f6;
            padding: 5px 10px; border-bottom: 1px solid var(--line); user-select: none; }
  @media (prefers-color-scheme: dark) {
    section { --spam: #ff9484; --ham: #5fd4c0; --unsure: #ecc062; --line: #4a4e57;
              color: #e8eaee; background: #2a2d33; }
  }
  div { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; }
  span { flex: 1 1 12em; }
  p { margin: 4px 0 0; color: var(--spam); }
  meter { width: 60px; height: 6px; appearance: none; background: var(--line); border-radius: 3px; }
  meter::-moz-meter-bar { background: currentColor; border-radius: 3px; }
  .spam { color: var(--spam); } .ham { color: var(--ham); } .unsure { color: var(--unsure); }
  button { font: inherit; color: inherit; background: none; padding: 2px 9px; cursor: pointer;
           border: 1px solid var(--line); border-radius: 5px; }
  button:hover, button[aria-pressed="true"] { background: var(--line); }
`;
const NAMES = { spam: "Spam", ham: "Ham", unsure: "Unsure" };

const bar = element("section", { ariaLabel: "Hamlight", ariaLive: "polite" });
let isTinted = false;

function percent(p) {
  return p > 0.99 ? "over 99%" : p < 0.01 ? "under 1%" : `${Math.round(p * 100)}%`;
}

function button(text, isPressed, act) {
  const made = element("button", { ariaPressed: String(isPressed) }, text);
  made.addEventListener("click", event => event.isTrusted && act());
  return made;
}

function show(result) {
  const { label, verdict, p_spam, reason, warnings, words } = result;
  const className = label ?? verdict;
  const focused = [...bar.querySelectorAll("button")].findIndex(each => each.matches(":focus"));
  const row = element(
    "div",
    {},
    element("strong", { className }, NAMES[className]),
    element("meter", { className, value: p_spam, ariaLabel: "Chance of spam" }),
    `${percent(p_spam)} spam`,
    element("span", {}, label ? `You labelled it ${label}.` : reason),
    button("Show Words", isTinted, () => {
      isTinted = !isTinted;
      show(result);
    }),
    button("Spam", label == "spam", () => update({ label: "spam" })),
    button("Ham", label == "ham", () => update({ label: "ham" }))
  );
  bar.replaceChildren(row, ...warnings.map(text => element("p", {}, `⚠ ${text}`)));
  bar.querySelectorAll("button")[focused]?.focus();
  removeTints();
  if (isTinted) {
    tintWords(words);
  }
}

async function update(request) {
  const { result, error } = await messenger.runtime.sendMessage(request);
  if (result) {
    show(result);
  } else if (error) {
    bar.replaceChildren(element("div", {}, error));
  } else {
    holder.remove();
  }
}

const holder = element("div", { id: "hamlight-bar" });
holder.attachShadow({ mode: "closed" }).append(element("style", {}, STYLE), bar);
bar.append(element("div", {}, "Hamlight…"));
document.body.before(holder);
update({});
