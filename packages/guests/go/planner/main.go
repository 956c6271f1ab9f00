// The planner does the part of the go command that needs Go's own parser. The go command itself cannot run on WASI,
// which starts no processes. The planner reads a Request from a file and writes a Plan
// to stdout.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
)

type Request struct {
	// "run", "build", "test", or "files", which only lists source files.
	Mode     string
	Patterns []string
	Tags     []string
	// Holds the program in place of the one file that Patterns names.
	Source []byte
	// The standard packages. Those that share their name with another list what they export.
	Standard map[string][]string
}

type Plan struct {
	Targets []Target `json:"targets"`
	Files   []string `json:"files"`
	Error   string   `json:"error,omitempty"`
}

// A Target is a package that the command line names.
type Target struct {
	ImportPath string `json:"importPath"`
	Directory  string `json:"directory"`
	// What its executable is called, if the last unit is a main package.
	Executable string `json:"executable,omitempty"`
	// Each comes after those that it imports.
	Units []*Unit `json:"units"`
	Error string  `json:"error,omitempty"`
}

// A Unit is all that one run of the compiler reads, so that its result can be cached by its content.
type Unit struct {
	ImportPath string   `json:"importPath"`
	Language   string   `json:"language,omitempty"`
	Sources    [][]byte `json:"sources"`
	Imports    []string `json:"imports"`
	// The files that each //go:embed pattern matches, and their contents.
	Embeds map[string][]string `json:"embeds"`
	Assets map[string][]byte   `json:"assets"`

	name string
}

func main() {
	var request Request
	text, err := os.ReadFile(os.Args[1])
	if err := errors.Join(err, json.Unmarshal(text, &request)); err != nil {
		panic(err)
	}
	plan := Plan{Targets: []Target{}, Files: []string{}}
	if err := plan.fill(&request); err != nil {
		plan.Error = err.Error()
	}
	if err := json.NewEncoder(os.Stdout).Encode(plan); err != nil {
		panic(err)
	}
}

func (plan *Plan) fill(request *Request) error {
	workspace, err := newWorkspace(request)
	if err != nil {
		return err
	}
	roots, err := workspace.match(request.Patterns)
	if err != nil {
		return err
	}
	if request.Mode == "run" && len(roots) != 1 {
		return errors.New("go: the pattern must match exactly one package")
	}
	for _, root := range roots {
		if request.Mode == "files" {
			files, err := root.sourceFiles()
			if err != nil {
				return err
			}
			plan.Files = append(plan.Files, files...)
			continue
		}
		target := Target{ImportPath: root.importPath, Directory: root.directory, Units: []*Unit{}}
		if err := target.fill(workspace, root); err != nil {
			target.Error = err.Error()
		}
		plan.Targets = append(plan.Targets, target)
	}
	return nil
}

func (target *Target) fill(workspace *workspace, root location) error {
	listed, err := workspace.list(root)
	if err != nil {
		return err
	}
	graph := newGraph(workspace, root.module)
	switch mode := workspace.request.Mode; {
	case mode == "test" && len(listed.TestGoFiles)+len(listed.XTestGoFiles) > 0:
		target.Executable = path.Base(root.importPath) + ".test"
		err = graph.addTests(root, listed)
	case mode == "run" && listed.Name != "main":
		return fmt.Errorf("package %s is not a main package", root.importPath)
	case len(listed.GoFiles) > 0:
		var unit *Unit
		unit, err = graph.add(root, root.importPath, listed.GoFiles, listed.EmbedPatterns)
		if err == nil && listed.Name == "main" && mode != "test" {
			unit.ImportPath = "main"
			target.Executable = root.executableName()
		}
	}
	target.Units = append(target.Units, graph.ordered...)
	return err
}
