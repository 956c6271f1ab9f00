package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/doc"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The prefixes of the functions that the testing package calls, in the order in which testing.MainStart takes them.
var testKinds = []struct{ prefix, parameter, record string }{
	{"Test", "T", "InternalTest"},
	{"Benchmark", "B", "InternalBenchmark"},
	{"Fuzz", "F", "InternalFuzzTarget"},
	{"Example", "", "InternalExample"},
}

// A suite collects the source of a test program's main package.
type suite struct {
	imports strings.Builder
	// Composite literals, by prefix.
	entries  map[string]string
	testMain string
}

// addTests adds a package with its own tests, the package of its external tests, and a main package that runs both.
func (g *graph) addTests(at location, listed *build.Package) error {
	tests := suite{entries: map[string]string{}}
	main := &Unit{ImportPath: "main", Embeds: map[string][]string{}, Assets: map[string][]byte{}}
	parts := []struct {
		importPath           string
		plain, tests, embeds []string
	}{
		{at.importPath, listed.GoFiles, listed.TestGoFiles, slices.Concat(listed.EmbedPatterns, listed.TestEmbedPatterns)},
		{at.importPath + "_test", nil, listed.XTestGoFiles, listed.XTestEmbedPatterns},
	}
	for index, part := range parts {
		if len(part.plain)+len(part.tests) == 0 {
			continue
		}
		if _, err := g.add(at, part.importPath, slices.Concat(part.plain, part.tests), part.embeds); err != nil {
			return err
		}
		files, err := g.parse(at.directory, part.tests)
		if err != nil {
			return err
		}
		if err := tests.include(g, fmt.Sprint("tested", index), part.importPath, files); err != nil {
			return err
		}
		main.Imports = append(main.Imports, part.importPath)
	}
	main.Sources = [][]byte{tests.source(at.importPath)}
	g.ordered = append(g.ordered, main)
	return nil
}

func (s *suite) include(g *graph, alias, importPath string, files []sourceFile) error {
	isUsed := false
	record := func(prefix, name, rest string) {
		s.entries[prefix] += fmt.Sprintf("{%q, %s.%s%s},\n", name, alias, name, rest)
		isUsed = true
	}
	for _, file := range files {
		if file.isBroken {
			continue
		}
		for _, declaration := range file.syntax.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || function.Recv != nil {
				continue
			}
			name := function.Name.Name
			if name == "TestMain" && takes(function, "M") {
				s.testMain, isUsed = alias+".TestMain", true
				continue
			}
			for _, kind := range testKinds {
				if kind.parameter == "" || !hasWordPrefix(name, kind.prefix) {
					continue
				}
				if !takes(function, kind.parameter) {
					return fmt.Errorf("%s: wrong signature for %s, must be: func %[2]s(%s *testing.%s)",
						g.positions.Position(function.Pos()), name, strings.ToLower(kind.parameter), kind.parameter)
				}
				record(kind.prefix, name, "")
			}
		}
		examples := doc.Examples(file.syntax)
		slices.SortFunc(examples, func(a, b *doc.Example) int { return a.Order - b.Order })
		for _, example := range examples {
			if example.Output != "" || example.EmptyOutput {
				record("Example", "Example"+example.Name, fmt.Sprintf(", %q, %t", example.Output, example.Unordered))
			}
		}
	}
	if !isUsed {
		alias = "_"
	}
	fmt.Fprintf(&s.imports, "import %s %q\n", alias, importPath)
	return nil
}

func hasWordPrefix(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

// takes tells whether a function has one parameter, a pointer to a type of that name, and no result.
func takes(function *ast.FuncDecl, typeName string) bool {
	signature := function.Type
	if signature.Params.NumFields() != 1 || signature.Results.NumFields() != 0 || signature.TypeParams != nil {
		return false
	}
	pointer, ok := signature.Params.List[0].Type.(*ast.StarExpr)
	if !ok {
		return false
	}
	if selector, ok := pointer.X.(*ast.SelectorExpr); ok {
		return selector.Sel.Name == typeName
	}
	name, ok := pointer.X.(*ast.Ident)
	return ok && name.Name == typeName
}

const testProgram = `//line _testmain.go:1:1
package main

import ("os"; "reflect"; "testing"; "testing/internal/testdeps")
%s
func main() {
	testdeps.ImportPath = %q
	m := testing.MainStart(testdeps.TestDeps{}%s)
	%s(m)
	os.Exit(int(reflect.ValueOf(m).Elem().FieldByName("exitCode").Int()))
}
`

func (s *suite) source(importPath string) []byte {
	lists := ""
	for _, kind := range testKinds {
		lists += fmt.Sprintf(", []testing.%s{\n%s}", kind.record, s.entries[kind.prefix])
	}
	run := s.testMain
	if run == "" {
		run = "(*testing.M).Run"
	}
	return fmt.Appendf(nil, testProgram, s.imports.String(), importPath, lists, run)
}
