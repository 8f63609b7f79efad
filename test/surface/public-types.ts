import ts from "typescript";

const { NoTruncation, InTypeAlias, UseAliasDefinedOutsideCurrentScope } = ts.TypeFormatFlags;
const FORMAT = NoTruncation | UseAliasDefinedOutsideCurrentScope;

const isHidden = (member) =>
  (member.name && ts.isPrivateIdentifier(member.name)) ||
  ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private;

/**
 * The names that each entry point exports, then every declaration of ours that they reach, without comments or bodies.
 * It names no file and is sorted, so moving code changes nothing.
 */
export function publicTypes(entries) {
  const { options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile("tsconfig.json", ts.sys.readFile).config,
    ts.sys,
    ".",
  );
  const program = ts.createProgram(Object.values(entries), {
    ...options,
    jsx: ts.JsxEmit.ReactJSX,
    paths: { ...options.paths, "stepline/react": ["./src/client/react.ts"] },
    stableTypeOrdering: true,
  });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const reached = new Set();

  function reach(symbol) {
    for (const node of symbol ? (resolve(symbol).declarations ?? []) : []) {
      const isTopLevel = ts.isSourceFile(
        ts.isVariableDeclaration(node) ? node.parent.parent.parent : (node.parent ?? node),
      );
      if (isTopLevel && !ts.isSourceFile(node) && !node.getSourceFile().fileName.includes("node_modules"))
        reached.add(node);
    }
  }

  function follow(node) {
    if (ts.isBlock(node) || (ts.isClassElement(node) && isHidden(node))) return;
    if (ts.isIdentifier(node)) reach(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, (child) => void (child !== node.initializer && follow(child)));
  }

  const signatureOf = (node) => checker.signatureToString(checker.getSignatureFromDeclaration(node), undefined, FORMAT);
  const typeOf = (node, flags = 0) => checker.typeToString(checker.getTypeAtLocation(node), undefined, FORMAT | flags);

  function memberText(member) {
    const words = [...(member.modifiers ?? []).map(print), ts.isGetAccessor(member) && "get"].filter(Boolean);
    const name = `${member.name?.getText() ?? "constructor"}${member.questionToken ? "?" : ""}`;
    const shape = ts.isFunctionLike(member) ? signatureOf(member) : `: ${typeOf(member)}`;
    return `    ${[...words.filter((word) => word !== "async"), name].join(" ")}${shape};\n`;
  }

  function textOf(node) {
    const name = node.name.text;
    if (ts.isVariableDeclaration(node)) return `const ${name}: ${typeOf(node)};`;
    // A type taken from a schema or a constant is written out.
    if (ts.isTypeAliasDeclaration(node) && /\btypeof\b/.test(print(node)))
      return `type ${name} = ${typeOf(node, InTypeAlias)};`;
    follow(node);
    if (ts.isFunctionDeclaration(node)) return `function ${name}${signatureOf(node)};`;
    if (!ts.isClassDeclaration(node)) return print(node).replace(/^export /, "");
    const heading = [
      "class",
      name,
      ...(node.typeParameters ?? []).map((parameter) => `<${print(parameter)}>`),
      ...(node.heritageClauses ?? []).map((clause) => clause.getText()),
    ].join(" ");
    return `${heading} {\n${node.members
      .filter((member) => !isHidden(member))
      .map(memberText)
      .join("")}}`;
  }

  const lists = Object.entries(entries).map(([entry, path]) => {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
    symbols.forEach(reach);
    const names = symbols.map(
      (symbol) => `  ${resolve(symbol).flags & ts.SymbolFlags.Value ? "" : "type "}${symbol.name}`,
    );
    return [entry, ...names.sort()].join("\n");
  });
  // The set grows while it is walked.
  const texts = [];
  for (const node of reached) texts.push(textOf(node));
  return `${[...lists, ...texts.sort()].join("\n\n")}\n`;
}
