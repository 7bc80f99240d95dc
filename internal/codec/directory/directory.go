// Package directory finds the manifests in a directory, among the other files that
// people keep there.
package directory

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// File is something that was named, or found.
type File struct {
	Path string
	// Within is the path below the directory in which it was found. It is empty for what was named.
	Within string
	// PassedOver says why it is not to be read, such as "chart template", or is empty.
	PassedOver string
	Err        error
}

// Listing is what lies at a path.
type Listing struct {
	Files []File
}

// Filter says what to pass over.
type Filter struct {
	// Exclude holds patterns of [path.Match], for the end of a path.
	Exclude []string
	// Tools passes over hidden files, and those that Helm and kustomize read.
	Tools bool
	// Kustomizations leaves those, and the files that they list, to a caller that builds them.
	Kustomizations bool
}

// Check returns an error for a malformed pattern.
func (f Filter) Check() error {
	for _, pattern := range f.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("cannot exclude %q: %w", pattern, err)
		}
	}
	return nil
}

// List returns a file of any name, or the YAML and JSON files under a directory in lexical order.
func (f Filter) List(root string) Listing {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		file := File{Path: root, Err: err}
		if f.excludes(root) {
			file.PassedOver = Excluded
		}
		return Listing{Files: []File{file}}
	}

	var listing Listing
	// The separator makes a link to a directory count as one. No error comes back, as the function returns none.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		within, _ := filepath.Rel(root, name) // name is below root
		file := File{Path: name, Within: within, Err: err}
		if err == nil && within != "." {
			file.PassedOver = f.reason(name, entry)
		}
		switch {
		case err != nil, !entry.IsDir() && (isManifest(name) || file.PassedOver == linkedFolder):
			listing.Files = append(listing.Files, file)
		case entry.IsDir() && file.PassedOver != "":
			listing.Files = append(listing.Files, file)
			return filepath.SkipDir
		}
		return nil
	})
	if f.Tools {
		listing.passOverCharts(root)
		listing.passOverRoleTemplates()
	}
	if f.Tools && !f.Kustomizations {
		listing.passOverKustomizations()
	}
	return listing
}

// Excluded is the reason for what matches [Filter.Exclude].
const Excluded = "excluded"

// The other reasons for passing over a file.
const (
	hidden        = "hidden"
	linkedFolder  = "linked folder"
	special       = "not a regular file"
	chartFile     = "chart metadata or values"
	chartTemplate = "unrendered template"
	kustomization = "kustomization"
	kustomizeFile = "patch or data of a kustomization"
)

func (f Filter) reason(name string, entry fs.DirEntry) string {
	switch {
	case f.excludes(name):
		return Excluded
	case !f.Tools:
		return ""
	case strings.HasPrefix(entry.Name(), "."):
		return hidden
	case entry.IsDir() || entry.Type().IsRegular():
		return ""
	}
	switch info, err := os.Stat(name); {
	case err != nil || info.Mode().IsRegular():
		return "" // opening it will tell
	case info.IsDir():
		return linkedFolder
	}
	return special
}

// excludes reports whether a pattern matches the last few segments of name.
func (f Filter) excludes(name string) bool {
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool {
		segments := strings.Split(filepath.ToSlash(filepath.Clean(name)), "/")
		// Both stars say what holds anyway: a pattern matches at any depth, and takes all that a folder holds.
		pattern = strings.TrimSuffix(strings.TrimPrefix(path.Clean(filepath.ToSlash(pattern)), "**/"), "/**")
		tail := segments[max(len(segments)-1-strings.Count(pattern, "/"), 0):]
		matches, _ := path.Match(pattern, strings.Join(tail, "/")) // Check has seen to the error
		return matches
	})
}

func isManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) || IsKustomization(name)
}

// open yields the files that are still to be read.
func (l *Listing) open(yield func(*File) bool) {
	for i := range l.Files {
		if file := &l.Files[i]; file.PassedOver == "" && file.Err == nil && !yield(file) {
			return
		}
	}
}
