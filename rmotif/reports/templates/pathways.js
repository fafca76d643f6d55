// Draws the chosen pathway's steps in the chosen genome.
const { batches, pathways, steps } = JSON.parse(document.querySelector("#pathway-data").textContent);
const drawing = document.querySelector("#steps");
const [chosenPathway, chosenBatch] = drawing.querySelectorAll("select");
const spaced = (joined) => (joined ?? "").replaceAll(";", ", ");
const foundIn = (batch, pathway) => (steps[batch][pathway] ?? []).filter(([ecs]) => ecs).length;

function drawStep(step, [ecs, labels, confidence, subunits, missing] = []) {
  const state = ecs ? "found" : step.unknown ? "unknown" : "absent";
  const verdicts = { found: `found, ${confidence}`, absent: "absent", unknown: "unknown: the model cannot call it" };
  const box = element("li", { className: state });
  const lines = [
    ["strong", `${step.step} · ${spaced(ecs || step.ecs) || "no EC number"}`],
    ["small", step.name],
    ["em", verdicts[state]],
    ["p", labels && (ecs ? labels : `Candidates:\n${labels}`)],
    ["small", subunits && `Subunits: ${spaced(subunits)}`],
    ["mark", missing && `Subunits not found: ${spaced(missing)}`],
  ];
  box.append(...lines.filter(([, text]) => text).map(([tag, textContent]) => element(tag, { textContent })));
  return box;
}

function drawPathway() {
  const pathway = pathways[chosenPathway.value];
  const made = steps[chosenBatch.value][chosenPathway.value] ?? [];
  drawing.querySelector("ol").replaceChildren(...pathway.steps.map((step, place) => drawStep(step, made[place])));
  const found = foundIn(chosenBatch.value, chosenPathway.value);
  drawing.querySelector("output").textContent = `${pathway.id}: ${found} of ${pathway.steps.length} steps`;
}

function pointedAt(event) {
  const cell = event.target.closest("tr[data-pathway] > *");
  const heading = cell?.closest(".heat")?.querySelector(".names").cells[cell.cellIndex];
  return cell && [cell, cell.parentElement.dataset.pathway, heading?.dataset.batch];
}

const byName = pathways.map(({ name }, place) => new Option(name, place)).sort((a, b) => collator.compare(a.text, b.text));
chosenPathway.append(...byName);
chosenPathway.value = 0;
chosenBatch.append(...batches.map((name, place) => new Option(name, place)));
chosenPathway.onchange = chosenBatch.onchange = drawPathway;
document.querySelector("#pathways").onclick = (event) => {
  const [cell, pathway, batch] = pointedAt(event) ?? [];
  if (!cell) return;
  chosenPathway.value = pathway;
  chosenBatch.value = batch ?? chosenBatch.value;
  drawPathway();
  drawing.scrollIntoView({ block: "nearest" });
};
document.querySelector("#pathways").onmouseover = (event) => {
  const [cell, pathway, batch] = pointedAt(event) ?? [];
  if (batch) cell.title = `${batches[batch]}: ${foundIn(batch, pathway)} of ${pathways[pathway].steps.length} steps`;
};
drawPathway();
