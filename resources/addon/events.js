// Passes on what happens in Thunderbird, and what the bar and the page ask.

const SELECTION_LINGERS = 5000; // milliseconds: a move is reported after the selection has moved on

// Thunderbird does not say who marked or moved a message. The user acts on what is selected.
const selections = new Map(); // by tab
const lately = new Set();

function isSelected(id) {
  return [...selections.values(), ...lately].some(ids => ids.has(id));
}

async function everyMessage(page) {
  const messages = [...page.messages];
  while (page.id) {
    page = await messenger.messages.continueList(page.id);
    messages.push(...page.messages);
  }
  return messages.map(describe);
}

function deselect(tabId) {
  const before = selections.get(tabId) ?? new Set();
  selections.delete(tabId);
  lately.add(before);
  setTimeout(() => lately.delete(before), SELECTION_LINGERS);
}

async function select(tab, list) {
  const ids = new Set();
  deselect(tab.id);
  selections.set(tab.id, ids);
  (await everyMessage(list)).forEach(message => ids.add(message.id));
}

messenger.mailTabs.onSelectedMessagesChanged.addListener(select);
messenger.messageDisplay.onMessagesDisplayed.addListener((tab, list) => {
  if (tab.type != "mail") {
    select(tab, list);
  }
});
messenger.tabs.onRemoved.addListener(deselect);

messenger.messages.onNewMailReceived.addListener(async (folder, list) => {
  tell({ kind: "changed", come: await everyMessage(list) });
}, true);

messenger.messages.onDeleted.addListener(async list => {
  tell({ kind: "changed", gone: await everyMessage(list) });
});

messenger.messages.onMoved.addListener(async (from, to) => {
  const [gone, come] = [await everyMessage(from), await everyMessage(to)];
  const isOwn = gone.filter(({ id }) => ownMoves.delete(id)).length > 0;
  tell({ kind: "changed", gone, come, selected: !isOwn && gone.every(({ id }) => isSelected(id)) });
});

messenger.messages.onUpdated.addListener((message, change) => {
  const isOwn = "junk" in change && ownMarks.get(message.id) === change.junk;
  if ("junk" in change) {
    ownMarks.delete(message.id);
  }
  if ("junk" in change || "flagged" in change || "tags" in change || "read" in change) {
    tell({
      kind: "updated",
      message: describe({ ...message, ...change }),
      junk_changed: "junk" in change && !isOwn,
      selected: !isOwn && ("junk" in change || "flagged" in change) && isSelected(message.id),
    });
  }
});

messenger.compose.onAfterSend.addListener(async (tab, { error, details }) => {
  if (!error && details?.type == "reply" && details.relatedMessageId) {
    const message = await messenger.messages.get(details.relatedMessageId);
    tell({ kind: "replied", message: describe(message) });
  }
});

// The pause lets Thunderbird's own filters finish with new mail.
let lookTimer;
function lookSoon() {
  clearTimeout(lookTimer);
  lookTimer = setTimeout(() => tell({ kind: "look" }), 1000);
}
for (const name of ["FolderInfoChanged", "Created", "Deleted", "Renamed", "Moved", "Updated"]) {
  messenger.folders[`on${name}`].addListener(lookSoon);
}

messenger.runtime.onMessage.addListener(async (request, sender) => {
  if (sender.url == messenger.runtime.getURL("page.html")) {
    return ask(request);
  }
  // The bar can ask only about the message that it stands on.
  const { messages } = await messenger.messageDisplay.getDisplayedMessages(sender.tab.id);
  if (messages.length != 1) {
    return {};
  }
  const { label } = request;
  return ask({ kind: label ? "mark" : "explain", label, message: describe(messages[0]) });
});

messenger.action.onClicked.addListener(() => messenger.runtime.openOptionsPage());
messenger.notifications.onClicked.addListener(() => messenger.runtime.openOptionsPage());
messenger.runtime.onInstalled.addListener(({ reason }) => {
  if (reason == "install") {
    messenger.runtime.openOptionsPage();
  }
});

messenger.scripting.messageDisplay.getRegisteredScripts().then(registered => {
  if (!registered.length) {
    const bar = { id: "bar", js: ["elements.js", "tints.js", "bar.js"] };
    messenger.scripting.messageDisplay.registerScripts([bar]);
  }
});
