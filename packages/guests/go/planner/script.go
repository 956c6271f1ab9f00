package main

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
)

// A piece of a script runs to a semicolon outside all brackets.
type piece struct {
	first token.Token
	start token.Position
	text  string
}

// completeScript makes a main package of source that may start with #!, lack a package clause, or hold bare statements.
func completeScript(source []byte) []byte {
	if bytes.HasPrefix(source, []byte("#!")) {
		source = slices.Concat([]byte("//"), source[2:])
	}
	pieces := splitScript(source)
	if len(pieces) > 0 && pieces[0].first == token.PACKAGE {
		return source
	}
	var imports, declarations, statements bytes.Buffer
	hasMain := false
	for _, piece := range pieces {
		function := declaredFunction(piece)
		hasMain = hasMain || function != nil && function.Recv == nil && function.Name.Name == "main"
		section := &statements
		switch {
		case piece.first == token.IMPORT:
			section = &imports
		case function != nil, piece.first == token.TYPE, piece.first == token.CONST:
			section = &declarations
		case piece.first == token.VAR && (hasMain || statements.Len() == 0):
			section = &declarations
		}
		section.WriteString(resumeAt(piece.start) + piece.text)
	}
	body := statements.Bytes()
	if !hasMain {
		body = slices.Concat([]byte("func main() {"), body, []byte("}\n"))
	}
	return slices.Concat([]byte("package main;"), imports.Bytes(), declarations.Bytes(), body)
}

// The clauses of a `for` or an `if` become pieces of their own, which stay in order and so join up again.
func splitScript(source []byte) (pieces []piece) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	var current *piece
	for depth := 0; ; {
		position, kind, literal := tokens.Scan()
		if current == nil && kind == token.EOF {
			return pieces
		} else if current == nil {
			current = &piece{first: kind, start: file.PositionFor(position, false)}
		}
		switch kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
		if kind == token.EOF || kind == token.SEMICOLON && depth <= 0 {
			if literal != ";" {
				literal = "\n"
			}
			current.text = string(source[current.start.Offset:file.Offset(position)]) + literal
			pieces, current = append(pieces, *current), nil
		}
	}
}

// declaredFunction tells a declaration from a call of a function literal. A broken one is still a declaration.
func declaredFunction(candidate piece) *ast.FuncDecl {
	if candidate.first != token.FUNC {
		return nil
	}
	if _, err := parser.ParseExpr(string(bytes.TrimRight([]byte(candidate.text), ";"))); err == nil {
		return nil
	}
	file, _ := parser.ParseFile(token.NewFileSet(), "", "package main;"+candidate.text, 0)
	if len(file.Decls) == 0 {
		return nil
	}
	function, _ := file.Decls[0].(*ast.FuncDecl)
	return function
}
