// The live page: it sends each action to Python, and swaps in the content that comes back.

const token = new URLSearchParams(location.search).get("token");
const address = (path, more) => `${path}?${new URLSearchParams({ token, ...more })}`;
let explorer = null;
let queue = Promise.resolve();

/** Requests go one at a time, in order. A slow one shows its progress and can be cancelled. */
function send(url, body, use) {
  queue = queue.then(async () => {
    $("problem").hidden = true;
    let [waiting, answered] = [true, false];
    const watch = setInterval(async () => {
      const [task, share] = await fetch(address("progress")).then((answer) => answer.json());
      $("task").textContent = `${task}…`;
      if (share === null) $("share").removeAttribute("value");
      else $("share").value = share;
      $("busy").hidden = !waiting;
    }, 400);
    try {
      const answer = await fetch(url, { method: "POST", body });
      answered = true;
      if (!answer.ok) throw new Error(await answer.text());
      if (answer.headers.get("content-type") === "application/json") throw new Error((await answer.json()).error);
      await use(answer);
    } catch (error) {
      complain(answered ? error.message : "The workbench is no longer running.");
    }
    clearInterval(watch);
    waiting = false;
    $("busy").hidden = true;
  });
}

function complain(message) {
  $("message").textContent = message;
  $("problem").hidden = false;
}

const KEEPS_PLACES = ["toggle", "add", "rename", "remove", "move", "turn", "undo", "redo", "confirm", "reject"];

function act(action, given = {}) {
  send(address(`act/${action}`), JSON.stringify(given), async (answer) => swap(await answer.text(), KEEPS_PLACES.includes(action)));
}

function swap(html, keepsPlaces) {
  const restore = explorer ? remember(keepsPlaces) : () => {};
  $("content").innerHTML = html;
  const state = $("state").dataset;
  explorer = new Explorer({
    choose,
    centre: +state.centre,
    move: (node, x, y) => act("move", { node, x, y }),
    hold: (concept) => concept && state.stepping === "true" && act("step", { attributes: concept.intent }),
  });
  for (const way of ["undo", "redo"]) $(way).disabled = state[way] === "false";
  $("step").onclick = () => act("step", { attributes: explorer.held?.intent ?? [] });
  document.title = `${document.querySelector("h1").textContent} · begriff`;
  restore();
}

/** Notes what the user has set, and returns a function that sets it again on the new content. */
function remember(keepsPlaces) {
  const before = explorer;
  const { activeElement } = document;
  const cell = $("crosses").contains(activeElement) && before.table.place(activeElement);
  const node = activeElement.closest(".node")?.dataset.node;
  const { scrollLeft, scrollTop } = $("crosses").parentElement;
  const [editing, support] = [$("editing").checked, $("support").value !== $("support").min && $("support").value];
  const { x, y, width, height } = before.diagram.camera.box;
  const sawAll = before.diagram.seesAll();
  const places = new Set(before.diagram.nodes.map((old) => `${Math.round(old.x)} ${Math.round(old.y)}`));
  return () => {
    const { diagram, table } = explorer;
    const fresh = diagram.nodes.map((now) => !places.has(`${Math.round(now.x)} ${Math.round(now.y)}`));
    $("editing").checked = editing;
    if (keepsPlaces) {
      $("crosses").parentElement.scrollTo(scrollLeft, scrollTop);
      if (support) $("support").value = support;
      explorer.prune();
      diagram.mark("fresh", (index) => fresh[index]);
      diagram.camera.show({ x, y, width, height });
      if (sawAll ? !diagram.seesAll() : fresh.every(Boolean)) diagram.camera.fit();
    }
    if (cell) table.focus(...cell);
    else if (node) diagram.focus(keepsPlaces && diagram.nodes[node] ? +node : +$("state").dataset.centre);
    else if (!activeElement.isConnected) ($(activeElement.id) ?? $("question"))?.focus();
  };
}

function choose(row, column) {
  if (!$("editing").checked) return false;
  const object = explorer.data.rows[row]?.name;
  const attribute = explorer.data.columns[column]?.name;
  if (row >= 0 && column >= 0) act("toggle", { object, attribute });
  else if (row >= 0) askName("object", object);
  else if (column >= 0) askName("attribute", attribute);
  return true;
}

function askName(kind, old) {
  const isNew = old === undefined;
  const fields = $("naming").firstElementChild.elements;
  $("naming-title").textContent = `${isNew ? "New" : "Rename"} ${kind}`;
  Object.assign($("naming-confirm"), { value: isNew ? "add" : "rename", textContent: isNew ? "Add" : "Rename" });
  $("naming-remove").hidden = fields.old.disabled = isNew;
  fields.kind.value = kind;
  fields.old.value = fields.name.value = old ?? "";
  $("naming").showModal();
  fields.name.select();
}

function upload(file) {
  const most = +$("file").dataset.most;
  if (file?.size > most) complain(`The page takes files of up to ${most / 1e6} MB; give a larger one to begriff serve.`);
  else if (file) send(address("upload", { name: file.name }), file, async (answer) => swap(await answer.text()));
}

// Buttons and forms say in the HTML what they do, so that new content needs no wiring.
document.onclick = ({ target }) => {
  for (const menu of all(".menu[open]")) if (!menu.firstElementChild.contains(target)) menu.open = false;
  const { action, arguments: given = "{}", add, download: name } = target.closest("button")?.dataset ?? {};
  if (action) act(action, JSON.parse(given));
  if (add) askName(add);
  if (name) send(address(`download/${name}`), null, async (answer) => download(await answer.blob(), name));
};
document.onsubmit = (event) => {
  event.preventDefault();
  $("naming").close();
  const fields = new FormData(event.target);
  const given = [...fields.keys()].map((name) => [name, ["attributes", "unknown"].includes(name) ? fields.getAll(name) : fields.get(name)]);
  act(event.submitter.value, Object.fromEntries(given));
};
document.onchange = ({ target }) => {
  // An attribute is present or unknown, and never both.
  for (const other of all("input", target.closest(".chip") ?? target)) other.checked &&= other === target;
};
document.onkeydown = (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("[type=text], [type=search]")) return;
  event.preventDefault();
  act(event.shiftKey ? "redo" : "undo");
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
};
$("browse").onclick = () => $("file").click();
$("file").onchange = () => {
  upload($("file").files[0]);
  $("file").value = "";
};
$("cancel").onclick = () => fetch(address("cancel"), { method: "POST" });
$("dismiss").onclick = () => ($("problem").hidden = true);
$("naming-close").onclick = () => $("naming").close();
act("show");
