package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A graph collects the units of one target.
type graph struct {
	*workspace
	module    *module
	positions *token.FileSet
	units     map[string]*Unit
	ordered   []*Unit
	// The import paths that are being loaded, outermost first.
	trail []string
}

type sourceFile struct {
	text   []byte
	syntax *ast.File
	// A file that does not parse is left for the compiler to report.
	isBroken bool
}

func newGraph(w *workspace, main *module) *graph {
	return &graph{workspace: w, module: main, positions: token.NewFileSet(), units: map[string]*Unit{}}
}

// parse reads files. The compiler gets copies, so a line directive tells it whose they are.
func (g *graph) parse(directory string, names []string) (files []sourceFile, _ error) {
	for _, name := range names {
		file := path.Join(directory, name)
		source, err := g.read(file)
		if err != nil {
			return nil, err
		}
		text := append([]byte("//line "+strings.ReplaceAll(file, "\n", "?")+":1:1\n"), source...)
		syntax, err := parser.ParseFile(g.positions, file, text, parser.ParseComments)
		files = append(files, sourceFile{text, syntax, err != nil})
	}
	return files, nil
}

// add makes a unit of some of a directory's files, after those of all that they import.
func (g *graph) add(at location, importPath string, names, embedPatterns []string) (*Unit, error) {
	files, err := g.parse(at.directory, names)
	if err != nil {
		return nil, err
	}
	unit := &Unit{ImportPath: importPath, Language: g.module.languageOf(at.directory), Imports: []string{}}
	if unit.Embeds, unit.Assets, err = resolveEmbeds(at.directory, embedPatterns); err != nil {
		return nil, err
	}
	g.trail = append(g.trail, importPath)
	declared := declaredNames(files)
	for _, file := range files {
		imported, err := g.addImports(at, unit, file.syntax)
		if err != nil {
			return nil, err
		}
		unit.name = file.syntax.Name.Name
		unit.Sources = append(unit.Sources, g.withMissingImports(file, declared, imported))
	}
	g.trail = g.trail[:len(g.trail)-1]
	g.units[importPath] = unit
	g.ordered = append(g.ordered, unit)
	return unit, nil
}

// addImports loads what a file imports, and gives the names that this declares.
func (g *graph) addImports(at location, unit *Unit, file *ast.File) (map[string]bool, error) {
	names := map[string]bool{}
	for _, spec := range file.Imports {
		importPath, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			continue
		}
		imported, err := g.load(at, importPath)
		var placed placedError
		if errors.As(err, &placed) {
			return nil, err
		} else if err != nil {
			return nil, placedError{fmt.Errorf("%s: %w", g.positions.Position(spec.Pos()), err)}
		}
		name := lastElement(importPath)
		if imported != nil {
			name = imported.name
			unit.Imports = append(unit.Imports, importPath)
		}
		if spec.Name != nil {
			name = spec.Name.Name
		}
		names[name] = true
	}
	return names, nil
}

// A placedError already names the import at fault.
type placedError struct{ error }

// load gives nil for a standard package.
func (g *graph) load(from location, importPath string) (*Unit, error) {
	_, isStandard := g.request.Standard[importPath]
	switch {
	case importPath == "C":
		return nil, errors.New("cgo is not supported")
	case importPath != path.Clean(importPath) || strings.HasPrefix(importPath, "..") || importPath == ".":
		return nil, fmt.Errorf("%q is relative, but relative import paths are not supported in module mode", importPath)
	case !mayImport(from, importPath, isStandard):
		return nil, fmt.Errorf("use of internal package %s not allowed", importPath)
	case isStandard:
		return nil, nil
	case slices.Contains(g.trail, importPath):
		return nil, fmt.Errorf("import cycle not allowed: %s", strings.Join(append(g.trail, importPath), " imports "))
	case g.units[importPath] != nil:
		return g.units[importPath], nil
	}
	at, exists := g.module.locate(importPath)
	if !exists {
		return nil, g.missing(importPath, g.module)
	}
	listed, err := g.list(at)
	switch {
	case err != nil:
		return nil, err
	case listed.Name == "main":
		return nil, fmt.Errorf("import %q is a program, not an importable package", importPath)
	case len(listed.GoFiles) == 0:
		return nil, fmt.Errorf("no non-test Go files in %s", at.directory)
	}
	return g.add(at, importPath, listed.GoFiles, listed.EmbedPatterns)
}

func mayImport(from location, importPath string, isStandard bool) bool {
	index := strings.LastIndex("/"+importPath+"/", "/internal/")
	if index < 0 {
		return true
	}
	if from.files != nil {
		from, _ = locateDirectory(from.directory)
	}
	return !isStandard && index > 0 && isWithin(importPath[:index-1], from.importPath)
}
