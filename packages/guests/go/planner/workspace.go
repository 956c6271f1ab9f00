package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const namedFiles = "command-line-arguments"

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)

// A location is where a package's source is.
type location struct {
	importPath string
	directory  string
	// The main module, or nil.
	module *module
	// Set if the command line named the files.
	files []string
}

// A workspace finds packages and reads their files.
type workspace struct {
	request *Request
	cwd     string
	// Read in place of the files of these names.
	overlay map[string][]byte
}

func newWorkspace(request *Request) (*workspace, error) {
	cwd, err := os.Getwd()
	return &workspace{request, cwd, map[string][]byte{}}, err
}

func (w *workspace) read(file string) ([]byte, error) {
	if source, found := w.overlay[file]; found {
		return source, nil
	}
	source, err := os.ReadFile(file)
	return withoutByteOrderMark(source), err
}

func withoutByteOrderMark(text []byte) []byte {
	return bytes.TrimPrefix(text, []byte("\uFEFF"))
}

// match gives the packages that a command line names.
func (w *workspace) match(patterns []string) ([]location, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	if first := absolute(w.cwd, patterns[0]); w.request.Source != nil || strings.HasSuffix(first, ".go") || w.isScript(first) {
		found, err := w.matchFiles(patterns)
		return []location{found}, err
	}
	var all []location
	for _, pattern := range patterns {
		matches, err := w.matchPattern(pattern)
		if err != nil {
			return nil, err
		}
		for _, found := range matches {
			if !slices.ContainsFunc(all, func(other location) bool { return other.directory == found.directory }) {
				all = append(all, found)
			}
		}
	}
	return all, nil
}

func (w *workspace) isScript(file string) bool {
	info, err := os.Stat(file)
	return w.request.Mode == "run" && err == nil && !info.IsDir()
}

func (w *workspace) matchFiles(names []string) (location, error) {
	found := location{importPath: namedFiles, directory: path.Dir(absolute(w.cwd, names[0]))}
	for _, name := range names {
		file := absolute(w.cwd, name)
		if path.Dir(file) != found.directory {
			return found, fmt.Errorf("named files must all be in one directory; have %s and %s", found.directory, path.Dir(file))
		}
		if _, err := os.Stat(file); err != nil && w.request.Source == nil {
			return found, fmt.Errorf("stat %s: %w", name, errors.Unwrap(err))
		}
		if len(names) > 1 && !strings.HasSuffix(name, ".go") {
			return found, fmt.Errorf("named files must be .go files: %s", name)
		}
		found.files = append(found.files, path.Base(file))
	}
	var err error
	if found.module, err = findModule(found.directory); err != nil {
		return found, err
	}
	if w.request.Mode == "run" && len(names) == 1 {
		err = w.overlayScript(&found)
	}
	return found, err
}

func (w *workspace) overlayScript(found *location) (err error) {
	file := path.Join(found.directory, found.files[0])
	source := withoutByteOrderMark(w.request.Source)
	if source == nil {
		if source, err = w.read(file); err != nil {
			return err
		}
	}
	if strings.HasSuffix(file, "_test.go") {
		return fmt.Errorf("go: cannot run *_test.go files (%s)", found.files[0])
	}
	w.overlay[file] = completeScript(source)
	return nil
}

func (w *workspace) matchPattern(pattern string) ([]location, error) {
	start, isTree := strings.CutSuffix(pattern, "/...")
	if start == "" {
		start = "/"
	}
	directory := absolute(w.cwd, start)
	if !build.IsLocalImport(start) && !path.IsAbs(start) {
		current, err := findModule(w.cwd)
		if err != nil {
			return nil, err
		}
		found, exists := current.locate(start)
		if !exists {
			return nil, w.missing(start, current)
		}
		directory = found.directory
	}
	if info, err := os.Stat(directory); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("stat %s: directory not found", directory)
	}
	if isTree {
		return w.walk(directory)
	}
	found, err := locateDirectory(directory)
	return []location{found}, err
}

func (w *workspace) walk(root string) (all []location, err error) {
	err = filepath.WalkDir(root, func(directory string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if directory != root && isSkipped(directory) {
			return filepath.SkipDir
		}
		found, err := locateDirectory(directory)
		if err != nil {
			return err
		}
		var none *build.NoGoError
		if _, err := w.list(found); !errors.As(err, &none) {
			all = append(all, found)
		}
		return nil
	})
	return all, err
}

func isSkipped(directory string) bool {
	name := path.Base(directory)
	_, err := os.Stat(path.Join(directory, "go.mod"))
	return err == nil || isHidden(name) || name == "testdata" || name == "vendor"
}

func isHidden(name string) bool {
	return name[0] == '.' || name[0] == '_'
}

// A directory outside any module is still a package, named as Go names one outside GOPATH.
func locateDirectory(directory string) (location, error) {
	owner, err := findModule(directory)
	found := location{importPath: "_" + directory, directory: directory, module: owner}
	if owner != nil {
		found.importPath = path.Join(owner.path, strings.TrimPrefix(directory, owner.directory))
	} else if directory == "/" {
		found.importPath = namedFiles
	}
	return found, err
}

func (w *workspace) missing(importPath string, current *module) error {
	first, _, _ := strings.Cut(importPath, "/")
	_, isStandard := w.request.Standard[importPath]
	switch {
	case isStandard:
		return fmt.Errorf("package %s is in std, which is installed without its source", importPath)
	case current != nil && isWithin(current.path, importPath):
		return fmt.Errorf("module %s has no package %s", current.path, importPath)
	case !strings.Contains(first, "."):
		return fmt.Errorf("package %s is not in std", importPath)
	}
	return fmt.Errorf("no module provides package %s; modules are not downloaded, so put it in vendor or replace it with a directory", importPath)
}

// list sorts a package's files by their build constraints and names.
func (w *workspace) list(at location) (*build.Package, error) {
	context := build.Default
	context.GOROOT, context.GOPATH, context.BuildTags = "", "", w.request.Tags
	context.OpenFile = func(file string) (io.ReadCloser, error) {
		if at.files != nil && !slices.Contains(at.files, path.Base(file)) {
			file = path.Join(at.directory, at.files[0])
		}
		source, err := w.read(file)
		return io.NopCloser(bytes.NewReader(source)), err
	}
	// go/build would pass over a script by its name, so that is listed under another.
	_, isScript := w.overlay[path.Join(at.directory, strings.Join(at.files, "/"))]
	if at.files != nil {
		context.UseAllFiles = true
		context.ReadDir = func(string) (infos []fs.FileInfo, _ error) {
			if isScript {
				return []fs.FileInfo{plainFile{name: "script.go"}}, nil
			}
			for _, name := range at.files {
				infos = append(infos, plainFile{name: name})
			}
			return infos, nil
		}
	}
	listed, err := context.ImportDir(at.directory, 0)
	if isScript {
		// The compiler reports a bad header under the script's own name.
		listed.GoFiles, err = at.files, nil
		if listed.Name == "" {
			listed.Name = "main"
		}
	}
	if err == nil && len(listed.SFiles) > 0 {
		err = fmt.Errorf("%s: assembly is not supported", path.Join(at.directory, listed.SFiles[0]))
	}
	return listed, err
}

type plainFile struct {
	fs.FileInfo
	name string
}

func (file plainFile) Name() string { return file.name }
func (plainFile) IsDir() bool       { return false }
func (plainFile) Mode() fs.FileMode { return 0 }

// sourceFiles gives every Go file, whatever its constraints.
func (at location) sourceFiles() (files []string, err error) {
	for _, name := range at.files {
		files = append(files, path.Join(at.directory, name))
	}
	if files != nil {
		return files, nil
	}
	entries, err := os.ReadDir(at.directory)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && !isHidden(name) && strings.HasSuffix(name, ".go") {
			files = append(files, path.Join(at.directory, name))
		}
	}
	return files, err
}

func (at location) executableName() string {
	if at.files != nil {
		return strings.TrimSuffix(at.files[0], ".go")
	}
	return lastElement(at.importPath)
}

func lastElement(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}
