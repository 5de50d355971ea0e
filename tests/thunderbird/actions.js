// What a user does in Thunderbird. A folder is "Junk" on the server, or "Local/Kept" on disk.

const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const { setTimeout } = ChromeUtils.importESModule("resource://gre/modules/Timer.sys.mjs");
const server = MailServices.accounts.getIncomingServer("server1");

async function until(condition) {
  while (!condition()) {
    await new Promise(resolve => setTimeout(resolve, 20));
  }
}

// Calls `start` with a listener, and waits until Thunderbird tells it that the work has ended.
function finished(start) {
  return new Promise((resolve, reject) => {
    const stop = status => (status ? reject(new Error(`status ${status}`)) : resolve());
    start({
      QueryInterface: ChromeUtils.generateQI(["nsIUrlListener", "nsIMsgCopyServiceListener"]),
      OnStartRunningUrl() {},
      OnStopRunningUrl: (url, status) => stop(status),
      onStartCopy() {},
      onProgress() {},
      setMessageKey() {},
      getMessageId() {},
      onStopCopy: stop,
    });
  });
}

function folder(name) {
  if (!name.startsWith("Local/")) {
    return server.rootFolder.getChildNamed(name == "INBOX" ? "Inbox" : name);
  }
  const root = MailServices.accounts.localFoldersServer.rootFolder;
  root.QueryInterface(Ci.nsIMsgLocalMailFolder);
  return root.getChildNamed(name.slice(6)) ?? root.createLocalSubfolder(name.slice(6));
}

function message(subject, name) {
  const header = [...folder(name).messages].find(each => each.mime2DecodedSubject == subject);
  if (!header) {
    throw new Error(`${subject} is not in ${name}`);
  }
  return header;
}

function subjects(name) {
  return [...folder(name).messages].map(each => each.mime2DecodedSubject);
}

async function signIn(password) {
  server.password = password;
  server.performExpand(null);
  await until(() => server.rootFolder.subFolders.length > 2);
}

async function fetch(name) {
  await until(() => folder(name));
  const remote = folder(name).QueryInterface(Ci.nsIMsgImapMailFolder);
  remote.setFlag(Ci.nsMsgFolderFlags.Offline);
  await finished(listener => MailServices.imap.selectFolder(remote, listener, null));
  const missing = () => [...remote.messages].filter(each => !remote.hasMsgOffline(each.messageKey));
  if (missing().length) {
    remote.downloadMessagesForOffline(missing(), null);
    await until(() => !missing().length);
  }
}

function star(subject, name) {
  folder(name).markMessagesFlagged([message(subject, name)], true);
}

function noteReply(subject, name) {
  const replied = Ci.nsIMsgFolder.nsMsgDispositionState_Replied;
  folder(name).addMessageDispositionState(message(subject, name), replied);
}

function clickJunk(subject, name, isJunk) {
  markJunk(subject, name, isJunk, "user");
  folder(name).performActionsOnJunkMsgs([message(subject, name)], isJunk);
}

// `origin` is "plugin" for Thunderbird's own filter, and "user" for an add-on.
function markJunk(subject, name, isJunk, origin) {
  folder(name).setJunkScoreForMessages([message(subject, name)], isJunk ? 100 : 0, origin, -1);
}

async function move(subject, from, to) {
  const moved = [message(subject, from)];
  await finished(listener =>
    MailServices.copy.copyMessages(folder(from), moved, folder(to), true, listener, null, false)
  );
  // Between IMAP folders, Thunderbird shows a move at once and tells the server later.
  await until(() => !subjects(from).includes(subject));
  await until(() => !folder(from).getFlag(Ci.nsMsgFolderFlags.OfflineEvents));
}

async function erase(subject, name) {
  folder(name).deleteMessages([message(subject, name)], null, true, false, null, false);
  await until(() => !subjects(name).includes(subject));
}

function compact(name) {
  return finished(listener => folder(name).compact(listener, null));
}

// Writes out the folder's .msf, which Thunderbird otherwise does when it sees fit.
function save(name) {
  folder(name).msgDatabase.commit(Ci.nsMsgDBCommitType.kLargeCommit);
}


// The add-on

const mainWindow = () => Services.wm.getMostRecentWindow("mail:3pane");
const tabs = () => mainWindow().document.getElementById("tabmail");
const panes = () => tabs().tabInfo[0].chromeBrowser.contentWindow;
const messagePage = () =>
  panes().messageBrowser.contentWindow.getMessagePaneBrowser().contentDocument;
const bar = () => messagePage()?.getElementById("hamlight-bar")?.openOrClosedShadowRoot;

async function select(subject, name) {
  tabs().switchToTab(0);
  panes().displayFolder(folder(name));
  await until(() => panes().gFolder == folder(name) && panes().gDBView?.rowCount);
  panes().selectMessage(message(subject, name));
  await until(() => messagePage()?.title == subject && bar());
}

// As the Junk and Not Junk buttons do, to the selected message.
function pressJunk(isJunk) {
  panes().commandController.doCommand(isJunk ? "cmd_markAsJunk" : "cmd_markAsNotJunk");
}

function marks(subject, name) {
  const header = message(subject, name);
  const tags = header.getStringProperty("keywords").match(/hamlight\w+/g) ?? [];
  const isJunk = header.getStringProperty("junkscore") == "100";
  return [...tags, ...(isJunk ? ["junk"] : []), ...(header.isRead ? ["read"] : [])];
}

function markRead(subject, name) {
  folder(name).markMessagesRead([message(subject, name)], true);
}

// Writes a reply, and leaves it in the outbox.
async function reply(subject, name) {
  const original = message(subject, name);
  const uri = folder(name).getUriForMsg(original);
  const [type, format] = [Ci.nsIMsgCompType.Reply, Ci.nsIMsgCompFormat.Default];
  const { defaultIdentity } = MailServices.accounts.defaultAccount;
  MailServices.compose.OpenComposeWindow(null, original, uri, type, format, defaultIdentity, null, null);
  const composer = () => Services.wm.getMostRecentWindow("msgcompose");
  await until(() => composer()?.composeEditorReady);
  composer().goDoCommand("cmd_sendLater");
  await until(() => !composer());
}

function barText() {
  return bar()?.querySelector("section").textContent ?? "";
}

function pressInBar(text) {
  [...bar().querySelectorAll("button")].find(each => each.textContent == text).click();
}

function tinted() {
  return [...messagePage().querySelectorAll("hamlight-tint")].map(each => each.textContent);
}

function badge() {
  return mainWindow().document.querySelector('[extension="addon@hamlight.app"]')?.badge ?? "";
}

async function onPage(script, args) {
  const find = () => tabs().tabInfo.find(tab => tab.browser?.currentURI?.spec.endsWith("page.html"));
  await until(() => find() && !find().browser.webProgress.isLoadingDocument);
  tabs().switchToTab(find());
  const actor = find().browser.browsingContext.currentWindowGlobal.getActor("MarionetteCommands");
  return actor.executeScript(script, args, { sandboxName: "default" });
}
