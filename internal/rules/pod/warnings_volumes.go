package pod

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/claim"
)

// A filePair is two files of a volume. The server warns once of each, for each order in
// which the volume lists them, even if the volume is given twice.
type filePair struct {
	volume        string
	first, second file
}

func warnVolumes(c *report.Collector, volumes *report.Path, list []corev1.Volume) {
	warned := map[filePair]bool{}
	for i := range list {
		v, p := &list[i], volumes.Index(i)
		warnRetiredSources(c, p, &v.VolumeSource, "use a CSI driver, or fill an emptyDir from an init container")
		if v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil {
			claim.WarnSpec(c, p.Child("ephemeral").Child("volumeClaimTemplate").Child("spec"), &v.Ephemeral.VolumeClaimTemplate.Spec)
		}
		if c.On(feature.OverlappingPathWarnings) {
			warnFiles(c, p.ReportedAt(nil), v, warned)
		}
	}
}

func warnRetiredSources(c *report.Collector, p *report.Path, v *corev1.VolumeSource, remedy string) {
	for _, retired := range [...]struct {
		step report.Oddity
		set  bool
	}{
		{".cephfs", v.CephFS != nil},
		{".flocker", v.Flocker != nil},
		{".gitRepo", v.GitRepo != nil},
		{".glusterfs", v.Glusterfs != nil},
		{".photonPersistentDisk", v.PhotonPersistentDisk != nil},
		{".quobyte", v.Quobyte != nil},
		{".rbd", v.RBD != nil},
		{".scaleIO", v.ScaleIO != nil},
		{report.StorageOS, v.StorageOS != nil},
	} {
		if retired.set {
			c.Warn(report.DeprecatedVolume, p.Odd(retired.step), "nodes no longer mount this kind of volume: %s", remedy)
		}
	}
}

func warnFiles(c *report.Collector, p *report.Path, v *corev1.Volume, warned map[filePair]bool) {
	if s := v.ConfigMap; s != nil && len(s.Items) > 1 {
		warnOverlaps(c, p, v.Name, filesOfKeys("ConfigMap", s.Name, s.Items), warned)
	}
	if s := v.Secret; s != nil && len(s.Items) > 1 {
		warnOverlaps(c, p, v.Name, filesOfKeys("Secret", s.SecretName, s.Items), warned)
	}
	if s := v.DownwardAPI; s != nil && len(s.Items) > 1 {
		warnOverlaps(c, p, v.Name, filesOfFields(s.Items), warned)
	}
	if v.Projected == nil {
		return
	}
	var files []file
	for i := range v.Projected.Sources {
		members := projectedFiles(&v.Projected.Sources[i])
		if first := slices.IndexFunc(members, func(files []file) bool { return files != nil }); first >= 0 {
			files = append(files, members[first]...)
		}
	}
	if slices.Contains(v.Projected.Sources, corev1.VolumeProjection{}) {
		c.Warn(report.EmptyProjection, p, "volume %q has an empty entry in its sources: fill it in, or remove it", v.Name)
	}
	warnOverlaps(c, p, v.Name, files, warned)
}

// warnOverlaps finds files that have the same path, or of which one is where the
// other needs a directory.
func warnOverlaps(c *report.Collector, p *report.Path, volume string, files []file, warned map[filePair]bool) {
	// With a final slash, whatever lies in a directory sorts right behind it.
	directory := func(f file) string { return strings.TrimRight(f.path, "/") + "/" }
	var order []int
	for i, f := range files {
		if f.path != "" {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(directory(files[a]), directory(files[b])) })

	for n, outer := range order {
		for _, inner := range order[n+1 : min(n+1+maxCompared, len(order))] {
			if !strings.HasPrefix(directory(files[inner]), directory(files[outer])) {
				break
			}
			if pair := (filePair{volume, files[min(outer, inner)], files[max(outer, inner)]}); !warned[pair] {
				warned[pair] = true
				c.Warn(report.OverlappingPaths, p, "in volume %.63q, %s is in the way of %s: change one path", volume, files[outer], files[inner])
			}
		}
	}
}

func (f file) String() string {
	if f.object == "" {
		return fmt.Sprintf("%q from %s", f.path, f.origin)
	}
	return fmt.Sprintf("%q from %s %q", f.path, f.origin, f.object)
}
