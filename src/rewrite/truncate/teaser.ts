import { keepShape } from '../../base/shapes.ts';
import { Display, isHidden } from '../../tree/display.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import { visibleDisplay } from '../visible-display.ts';
import { Copier, type SafetyOptions } from '../write/copier.ts';
import { Output } from '../write/output.ts';
import { type Cut, isUncuttable } from './find-cut.ts';

const LEFT_OUT = tagTable([1, 'base link meta noembed noframes template']);
const SEEN_WITHOUT_TEXT = tagTable([1, 'audio iframe video']);

/** Copies what comes before a cut, or everything that is seen if there is no cut. */
export class Teaser extends Copier {
  private readonly lastNode: number;
  private readonly lastText: string;
  private readonly ellipsis: string;
  private isPastCut = false;
  private uncuttable = NONE;

  constructor(tree: Tree, output: Output, cut: Cut | null, ellipsis: string, options: SafetyOptions) {
    super(tree, output, options);
    this.lastNode = cut?.node ?? NONE;
    this.lastText = cut?.text ?? '';
    this.ellipsis = ellipsis;
    if (cut?.node === NONE) this.end();
  }

  override enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Element) return this.enterIfSeen(id, tree.tag(id));
    if (id === this.lastNode) this.end();
    else if (kind === Kind.Text && !this.isPastCut) this.output.textNode(id);
    return false;
  }

  private enterIfSeen(id: number, tag: Tag): boolean {
    const { tree } = this;
    // Cells are all that can follow in a row, and stay so that the columns do.
    if (this.isPastCut && !(this.output.place.tag === Tag.tr && (tag === Tag.td || tag === Tag.th))) return false;
    if (tag === Tag.script || tag === Tag.style || flagsOf(LEFT_OUT, tree.htmlTag(id))) return false;
    const isUnseen = flagsOf(SEEN_WITHOUT_TEXT, tag) ? isHidden(tree, id) : visibleDisplay(tree, id) === Display.None;
    // A picture may need its hidden parts.
    if (isUnseen && this.uncuttable === NONE) return false;
    const isEntered = this.enterElement(id, tag);
    if (isEntered && this.uncuttable === NONE && isUncuttable(tree, id)) this.uncuttable = id;
    return isEntered;
  }

  override leave(element: number): void {
    super.leave(element);
    if (element === this.uncuttable) this.uncuttable = NONE;
    if (element === this.lastNode) this.end();
  }

  private end(): void {
    this.output.text(this.lastText);
    this.output.text(this.ellipsis);
    this.isPastCut = true;
  }
}

keepShape(new Teaser(IDLE_TREE, new Output(IDLE_TREE), null, '', {}));
