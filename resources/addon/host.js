// The line to the host, which Thunderbird starts. When it is lost, the add-on says so and retries.

const AWAY = "Hamlight is not running, so new mail stays where it is.";
const RETRY_SECONDS = [2, 10, 60, 300];

let port = null;
let isReady = false;
let failures = 0;
let lastId = 0;
let trouble = "";
const replies = new Map();
const unsent = []; // what the user did while the host was away

function connect() {
  if (port) {
    return;
  }
  const line = (port = messenger.runtime.connectNative("app.hamlight.host"));
  let lastWords = "";
  line.onMessage.addListener(frame => {
    lastWords = frame.kind == "trouble" ? frame.text : "";
    receive(line, frame);
  });
  line.onDisconnect.addListener(() => {
    port = null;
    isReady = false;
    showTrouble(`${AWAY} ${lastWords || (line.error?.message ?? "")}`.trim());
    replies.forEach(reply => reply({ error: trouble }));
    replies.clear();
    const seconds = RETRY_SECONDS[Math.min(failures++, RETRY_SECONDS.length - 1)];
    messenger.alarms.create("connect", { when: Date.now() + seconds * 1000 });
  });
}

async function receive(line, frame) {
  if (frame.kind == "command") {
    isReady = true;
    unsent.splice(0).forEach(event => line.postMessage(event));
    const answer = await commands[frame.command](frame.arguments).then(
      result => ({ result }),
      error => ({ error: String(error.message) })
    );
    if (line == port) {
      line.postMessage({ kind: "answer", id: frame.id, ...answer });
    }
  } else if (frame.kind == "reply") {
    replies.get(frame.id)?.(frame);
    replies.delete(frame.id);
  } else if (frame.kind == "trouble") {
    failures = frame.text ? failures : 0;
    showTrouble(frame.text);
  } else if (frame.kind == "uninstalled") {
    messenger.management.uninstallSelf();
  } else {
    console.error("Hamlight refused a frame:", frame.reason);
  }
}

// A host that starts lists the folders itself, so only the user's own acts need to be kept for it.
function tell(event) {
  if (isReady) {
    port.postMessage(event);
  } else if (event.selected || event.kind == "replied") {
    unsent.push(event);
  }
}

// Gives { result } or { error }.
function ask(request) {
  connect();
  return new Promise(resolve => {
    replies.set(++lastId, resolve);
    port.postMessage({ ...request, id: lastId });
  });
}

async function showTrouble(text) {
  trouble = text;
  const wasShown = await messenger.action.getBadgeText({});
  messenger.action.setBadgeText({ text: text ? "!" : "" });
  messenger.action.setTitle({ title: text || "Hamlight" });
  if (text && !wasShown) {
    messenger.notifications.create("trouble", { type: "basic", title: "Hamlight", message: text });
  }
}

messenger.alarms.onAlarm.addListener(connect);
messenger.runtime.onStartup.addListener(connect);
createTags().finally(connect);
