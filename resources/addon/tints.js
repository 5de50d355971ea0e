// Tints words in the message as Thunderbird has drawn it, and takes the tints off again.

const tints = [];

// `words` holds [word, weight], the weightiest first. A weight above 0 speaks for spam.
function tintWords(words) {
  const weights = new Map(words);
  if (!weights.size) {
    return;
  }
  const choices = [...weights.keys()].sort((a, b) => b.length - a.length).map(wordPattern);
  const pattern = new RegExp(choices.join("|"), "giu");
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement.closest("style, title, textarea, .moz-header-part1")) {
      nodes.push(walker.currentNode);
    }
  }
  for (const node of nodes) {
    for (const found of [...node.data.matchAll(pattern)].reverse()) {
      const weight = weights.get(found[0].toLowerCase());
      if (weight) {
        tint(node, found, weight / Math.abs(words[0][1]));
      }
    }
  }
}

// Only in scripts that put spaces between words must a word stand alone.
function wordPattern(word) {
  const letter = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]";
  const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const isSpaced = new RegExp(letter, "u").test(word);
  return isSpaced ? `(?<!${letter})${literal}(?!${letter})` : literal;
}

function tint(node, found, share) {
  const word = node.splitText(found.index);
  word.splitText(found[0].length);
  const mark = element("hamlight-tint");
  const colour = share > 0 ? "235 80 60" : "30 160 140";
  mark.style.setProperty("background", `rgb(${colour} / ${0.12 + 0.4 * Math.abs(share)})`, "important");
  mark.style.borderRadius = "3px";
  if (share > 0) {
    mark.style.textDecoration = "underline dotted"; // so that colour is not the only sign
  }
  word.replaceWith(mark);
  mark.append(word);
  tints.push(mark);
}

function removeTints() {
  tints.splice(0).forEach(mark => mark.replaceWith(...mark.childNodes));
  document.body.normalize();
}
