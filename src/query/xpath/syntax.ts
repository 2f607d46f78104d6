export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type Arithmetic = '+' | '-' | '*' | 'div' | 'mod';

export type NodeTestSyntax =
  /** "*", "prefix:*" or a name. */
  | { type: 'name'; name: string }
  | { type: 'node' | 'text' | 'comment' }
  | { type: 'processing-instruction'; target: string | undefined };

export interface StepSyntax {
  axis: string;
  test: NodeTestSyntax;
  predicates: Syntax[];
}

/** `offset` is where it starts in the text. */
export type Syntax = { offset: number } & (
  | { type: 'constant'; value: string | number }
  | { type: 'variable'; name: string }
  | { type: 'call'; name: string; operands: Syntax[] }
  | { type: 'or' | 'and' | 'union'; operands: Syntax[] }
  | { type: 'comparison'; operator: Comparison; left: Syntax; right: Syntax }
  | { type: 'arithmetic'; operator: Arithmetic; left: Syntax; right: Syntax }
  | { type: 'filter'; source: Syntax; predicates: Syntax[] }
  | { type: 'path'; origin: 'context' | 'root' | Syntax; steps: StepSyntax[] }
);

export type SyntaxOf<Type extends Syntax['type']> = Syntax & { type: Type };
