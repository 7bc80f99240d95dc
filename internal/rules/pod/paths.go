package pod

import (
	"strings"

	"github.com/kuberules/kuberules/internal/report"
)

// hasDotDot reports whether a path has a ".." segment.
func hasDotDot(path string) bool {
	return strings.Contains(path, "..") && strings.Contains("/"+path+"/", "/../")
}

func (k *checker) noDotDot(p *report.Path, path string) {
	if hasDotDot(path) {
		k.Invalid(p, path, `remove the ".." from the path`)
	}
}

// relativePath requires a path that stays inside the directory that it starts in.
func (k *checker) relativePath(p *report.Path, path string) {
	if strings.HasPrefix(path, "/") {
		k.Invalid(p, path, `use a relative path, without the first "/"`)
	}
	k.noDotDot(p, path)
}

// filePath requires the path of a file that the kubelet writes into a volume.
func (k *checker) filePath(p *report.Path, path string) {
	if !k.Present(p, path, "the file's path in the volume") {
		return
	}
	k.relativePath(p, path)
	if strings.HasPrefix(path, "..") && !strings.HasPrefix(path, "../") {
		k.Invalid(p, path, `names that start with ".." are the kubelet's own: use another`)
	}
}

func (k *checker) fileMode(p *report.Path, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		k.Invalid(p, *mode, "use a mode from 0 to 0777; JSON has no octal, so there 0644 is 420")
	}
}

// fileOwner checks the field above the floor that says who owns a volume's files.
func (k *checker) fileOwner(p *report.Path) { k.id(p, report.Newer[int64](k.Collector, p)) }
