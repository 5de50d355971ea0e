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

