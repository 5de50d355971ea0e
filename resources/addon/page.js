// The add-on's page: learning from folders, the preview of moves, and the log.

const LESSONS = { "": "Nothing", ham: "Ham", spam: "Spam", auto: "Read, with no label" };
const MOVING = {
  off: ["Spam is marked as junk, and stays in the inbox.", "Move Spam to Junk…"],
  on: ["Spam is moved to Junk.", "Stop Moving Spam"],
  paused: ["Moving is paused after a burst of spam verdicts.", "Review the Paused Moves…"],
};

const part = id => document.getElementById(id);
const number = count => count.toLocaleString();
const drawn = {};
let mostWaiting = 0;

async function ask(request) {
  const { result, error } = await messenger.runtime.sendMessage(request);
  part("error").textContent = error ?? "";
  return result;
}

// Drawing a part again would lose the user's choices and focus, so that waits for a change.
function draw(id, data, make) {
  if (drawn[id] != JSON.stringify(data)) {
    drawn[id] = JSON.stringify(data);
    part(id).replaceChildren(...data.flatMap(make));
  }
}

async function update(request = { kind: "overview" }) {
  const overview = await ask(request);
  if (!overview) {
    return;
  }
  const { spam, ham, needs, waiting, accounts } = overview;
  const wanted = ["spam", "ham"].filter(label => needs[label]).map(l => `${needs[l]} more ${l}`);
  part("labels").textContent =
    `Hamlight has learned from ${number(spam)} spam and ${number(ham)} ham.` +
    (wanted.length ? ` Verdicts begin after ${wanted.join(" and ")}.` : "");
  mostWaiting = waiting && Math.max(mostWaiting, waiting);
  Object.assign(part("progress"), { hidden: !waiting, max: mostWaiting || 1 });
  part("progress").value = mostWaiting - waiting;
  part("waiting").textContent = waiting ? `${number(waiting)} still to read` : "";
  const folders = accounts.flatMap(each => each.folders.map(folder => [each.name, folder]));
  draw("folders", folders, folderRow);
  draw("accounts", accounts, accountSection);
}

function folderRow([account, { id, name, lessons }]) {
  const options = lessons.map(value => element("option", { value }, LESSONS[value]));
  const choice = element("select", { name: id }, ...options);
  return element("label", { className: "row" }, element("span", {}, `${account}: ${name}`), choice);
}

function messageCells({ sender, subject, to }) {
  return [element("span", {}, sender), element("span", {}, subject), `to ${to}`];
}

function accountSection({ id: account, name, moving, trouble, work, log }) {
  const [state, verb] = MOVING[moving];
  const onclick = () => (moving == "on" ? update({ kind: "stop", account }) : preview(account));
  const counts = Object.entries(work).map(([what, count]) => `${number(count)} ${what}`);
  const rows = log.map(line => {
    const putBack = () => update({ kind: "undo", account, move: line.move });
    const back = element("button", { onclick: putBack, disabled: !line.undoable }, "Put Back");
    return element("div", { className: "row" }, ...messageCells(line), back);
  });
  return [
    element("h2", {}, name),
    element("p", { className: "trouble", hidden: !trouble }, trouble),
    element("p", {}, `${state} `, element("span", { className: "muted" }, `${counts.join(", ")}.`)),
    element("p", {}, element("button", { onclick }, verb)),
    element("div", { className: "rows" }, ...rows),
  ];
}

async function preview(account) {
  const lines = await ask({ kind: "preview", account });
  if (!lines) {
    return;
  }
  const dialog = part("preview");
  const boxes = lines.map(line =>
    element("input", { type: "checkbox", checked: true, disabled: line.to != "Junk" })
  );
  const rows = lines.map((line, n) =>
    element("label", { className: "row" }, boxes[n], ...messageCells(line))
  );
  const ids = checked => lines.filter((_, n) => boxes[n].checked == checked).map(line => line.id);
  const start = () => {
    dialog.close();
    update({ kind: "start", account, approved: ids(true), kept: ids(false) });
  };
  dialog.replaceChildren(
    element("h2", {}, `Messages that would move now: ${number(lines.length)}`),
    element("p", {}, "Untick any that you want to keep. New spam will then move as it arrives."),
    element("div", { className: "rows" }, ...rows),
    element(
      "p",
      {},
      element("button", { onclick: start }, "Start Moving"),
      element("button", { onclick: () => dialog.close() }, "Cancel")
    )
  );
  dialog.showModal();
}

part("learn").onclick = () => {
  const chosen = [...part("folders").querySelectorAll("select")].filter(each => each.value);
  update({ kind: "learn", folders: Object.fromEntries(chosen.map(each => [each.name, each.value])) });
};

async function keepCurrent() {
  if (!document.hidden && !part("preview").open) {
    await update();
  }
  setTimeout(keepCurrent, part("error").textContent ? 10000 : 1000);
}

update().then(keepCurrent);
