package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// These win when several packages of one name fit a file equally well.
var preferredPackages = []string{"math/rand", "text/template", "text/scanner", "runtime/pprof"}

func declaredNames(files []sourceFile) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		if file.syntax.Scope != nil {
			for name := range file.syntax.Scope.Objects {
				names[name] = true
			}
		}
	}
	return names
}

// unresolvedSelectors gives, for each x in x.Y that the file does not declare, every such Y.
func unresolvedSelectors(file *ast.File) map[string][]string {
	uses := map[string][]string{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if owner, ok := selector.X.(*ast.Ident); ok && owner.Obj == nil && selector.Sel.IsExported() {
				uses[owner.Name] = append(uses[owner.Name], selector.Sel.Name)
			}
		}
		return true
	})
	return uses
}

// standardPackage gives the package of a name that exports the most of `symbols`, or "".
func (g *graph) standardPackage(name string, symbols []string) (best string) {
	bestScore := -1
	for importPath, exported := range g.request.Standard {
		if !strings.Contains(importPath, name) || lastElement(importPath) != name ||
			strings.HasPrefix(importPath, "vendor/") || !mayImport(location{}, importPath, true) {
			continue
		}
		score := 0
		if slices.Contains(preferredPackages, importPath) {
			score = 1
		}
		for _, symbol := range symbols {
			if slices.Contains(exported, symbol) {
				score += 2
			}
		}
		if score > bestScore || score == bestScore && importPath > best {
			best, bestScore = importPath, score
		}
	}
	return best
}

// withMissingImports gives a file's text with imports for the standard packages that it uses but does not import.
func (g *graph) withMissingImports(file sourceFile, declared, imported map[string]bool) []byte {
	if file.isBroken {
		return file.text
	}
	var additions []string
	for name, symbols := range unresolvedSelectors(file.syntax) {
		if declared[name] || imported[name] {
			continue
		}
		if importPath := g.standardPackage(name, symbols); importPath != "" {
			additions = append(additions, fmt.Sprintf(";import %q", importPath))
		}
	}
	if additions == nil {
		return file.text
	}
	slices.Sort(additions)
	end := g.positions.Position(file.syntax.Name.End())
	return slices.Concat(file.text[:end.Offset], []byte(strings.Join(additions, "")+resumeAt(end)), file.text[end.Offset:])
}

// resumeAt makes a directive that gives what follows it the position that it has in the user's file.
func resumeAt(position token.Position) string {
	return fmt.Sprintf("/*line :%d:%d*/", position.Line, max(position.Column, 1))
}
