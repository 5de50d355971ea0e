// What the host may ask of Thunderbird. Nothing is decided here.

const TAGS = {
  hamlightmoved: ["Hamlight: spam", "#C8402F"],
  hamlightunsure: ["Hamlight: unsure", "#B07800"],
};
const NOT_MAIL = ["nntp", "rss"];

// Thunderbird reports the add-on's own changes just as it does the user's.
const ownMarks = new Map();
const ownMoves = new Set();

function describe(message) {
  const date = message.date.getTime() / 1000 || 0;
  return {
    id: message.id,
    key: JSON.stringify([message.headerMessageId, date, message.author, message.subject]),
    folder: message.folder?.id ?? "",
    read: message.read,
    starred: message.flagged,
    junk: message.junk,
    stub: message.headersOnly,
    date,
    tags: message.tags,
  };
}

// After a folder is repaired, an id may mean another message.
async function getMessage(id, key) {
  const message = await messenger.messages.get(id);
  if (describe(message).key != key) {
    throw new Error("The message is no longer there.");
  }
  return message;
}

function describePage(page) {
  return { messages: page.messages.map(describe), next: page.id };
}

function foldersUnder(parent, above = "") {
  const folders = (parent.subFolders ?? []).filter(folder => !folder.isVirtual);
  return folders.flatMap(folder => {
    // Thunderbird may show two folders, such as Junk and Spam, under one name.
    const isShared = folders.some(other => other != folder && other.name == folder.name);
    const name = above + (isShared ? folder.path.split("/").at(-1) : folder.name);
    const described = { id: folder.id, name, uses: folder.specialUse ?? [] };
    return [described, ...foldersUnder(folder, `${name}/`)];
  });
}

const commands = {
  async accounts() {
    const accounts = await messenger.accounts.list(true);
    return accounts
      .filter(account => !NOT_MAIL.includes(account.type))
      .map(account => ({
        id: account.id,
        name: account.identities[0]?.email || account.name,
        folders: foldersUnder(account.rootFolder),
      }));
  },

  async count({ folder }) {
    return (await messenger.folders.getFolderInfo(folder)).totalMessageCount;
  },

  async list({ folder }) {
    return describePage(await messenger.messages.query({ folderId: folder, messagesPerPage: 1000 }));
  },

  async more({ list }) {
    return describePage(await messenger.messages.continueList(list));
  },

  async raw({ id, key, limit }) {
    await getMessage(id, key);
    const file = await messenger.messages.getRaw(id, { data_format: "File" });
    return new Uint8Array(await file.slice(0, limit).arrayBuffer()).toBase64();
  },

  async mark({ id, key, tag, junk }) {
    const message = await getMessage(id, key);
    const tags = message.tags.filter(each => !Object.hasOwn(TAGS, each)).concat(tag ?? []);
    const change = { tags };
    if (junk !== null && junk != message.junk) {
      ownMarks.set(id, junk);
      change.junk = junk;
    }
    await createTags();
    await messenger.messages.update(id, change);
    return describe({ ...message, ...change });
  },

  async move({ ids, folder }) {
    ids.forEach(id => ownMoves.add(id));
    await messenger.messages.move(ids, folder);
    return true;
  },
};

async function createTags() {
  const known = (await messenger.messages.tags.list()).map(tag => tag.key);
  for (const [key, [name, colour]] of Object.entries(TAGS)) {
    if (!known.includes(key)) {
      await messenger.messages.tags.create(key, name, colour);
    }
  }
}
