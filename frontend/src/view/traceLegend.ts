/** Copies a legend's colours, marks and words from where they are on the screen. */
import { outlineOf, type Sheet, transform } from "./sheet";

const TRANSPARENT = "rgba(0, 0, 0, 0)";

export function traceLegend(sheet: Sheet, element: Element, fromScreen: DOMMatrix): void {
  const style = getComputedStyle(element);
  if (element instanceof SVGPathElement) {
    transform(sheet, fromScreen.multiply(element.getScreenCTM() ?? undefined));
    traceMark(sheet, element, style);
    return;
  }
  transform(sheet, fromScreen);
  traceSwatch(sheet, element.getBoundingClientRect(), style);
  for (const child of element.childNodes) {
    if (child instanceof Element) traceLegend(sheet, child, fromScreen);
    else if (child instanceof Text) {
      transform(sheet, fromScreen);
      traceWords(sheet, child, style);
    }
  }
}

function traceMark(sheet: Sheet, path: SVGPathElement, { fill, stroke, strokeWidth }: CSSStyleDeclaration): void {
  const outline = outlineOf(path.getAttribute("d") ?? "");
  [sheet.fillStyle, sheet.strokeStyle] = [fill, stroke];
  [sheet.lineWidth, sheet.lineCap] = [parseFloat(strokeWidth), "round"];
  if (fill !== "none") sheet.fill(outline);
  if (stroke !== "none") sheet.stroke(outline);
  [sheet.lineWidth, sheet.lineCap] = [1, "butt"];
}

function traceSwatch(sheet: Sheet, { x, y, width, height }: DOMRect, style: CSSStyleDeclaration): void {
  const stripes = [...new Set(style.backgroundImage.match(/rgba?\(.*?\)/g) ?? [style.backgroundColor])];
  const colours = stripes.filter((colour) => colour !== TRANSPARENT);
  colours.forEach((colour, index) => {
    sheet.fillStyle = sheet.strokeStyle = colour;
    // Stripes are laid side by side, but one on nothing is a stroke through the swatch.
    if (colours.length === stripes.length) {
      sheet.fillRect(x + (width * index) / colours.length, y, width / colours.length, height);
    } else {
      sheet.beginPath();
      sheet.moveTo(x, y);
      sheet.lineTo(x + width, y + height);
      sheet.stroke();
    }
  });
  const isDashed = style.borderTopStyle === "dashed";
  const edge = isDashed ? style.borderTopColor : /^(.*\)) .* inset$/.exec(style.boxShadow)?.[1];
  if (!edge) return;
  sheet.strokeStyle = edge;
  sheet.setLineDash(isDashed ? [3, 2] : []);
  sheet.beginPath();
  sheet.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, 0);
  sheet.stroke();
  sheet.setLineDash([]);
}

function traceWords(sheet: Sheet, words: Text, style: CSSStyleDeclaration): void {
  const range = new Range();
  range.selectNode(words);
  const { x, y, height } = range.getBoundingClientRect();
  sheet.fillStyle = style.color;
  sheet.font = `${style.fontSize} ${style.fontFamily}`;
  sheet.fillText(words.data.trim(), x, y + height / 2);
}
