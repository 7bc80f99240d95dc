package bundle

// Report is what [Checker.Check] found.
type Report struct {
	// Findings are the errors and warnings. Those about single objects come first, then
	// those across objects, then those about removed ones; each in the order of the input.
	Findings []Finding
	// Notes say what is no fault: what an upgrade rolls or removes, and what was not built or checked.
	Notes []Finding

	// Judged counts the objects that got the server's verdict, and Refused those of them
	// that cannot be deployed. For all errors, a loss of data too, see [Report.Count].
	Judged, Refused int
	// Old counts the objects of [Checker.From], and Paired those of them that a new one replaces.
	Old, Paired int
	// Unreadable counts the files and documents that could not be read.
	Unreadable int
	// BySchema counts, by kind, the judged objects of which only the types, the unknown fields
	// and the metadata were checked. The server checks more.
	BySchema map[string]int
	// NotJudged counts the objects of other kinds, by kind.
	NotJudged map[string]int
	// Undefined counts those of them that lack a definition, under names such as
	// "Certificate.cert-manager.io". Only their metadata was checked.
	Undefined map[string]int
	// Unresolved counts the values that were not judged, by the variable that they lack.
	Unresolved map[string]int
	// Kustomizations counts those that were built, and PartlyBuilt those of them with something left out.
	Kustomizations, PartlyBuilt int
	// FailedOn counts what [Checker.FailOn] makes fail, by rule.
	FailedOn map[string]int
	// PassedOver counts the files and folders that are not read or hold no object, by
	// reason. PassedOverFiles names them.
	PassedOver      map[string]int
	PassedOverFiles []PassedOverFile
}

// PassedOverFile is a file or a folder, and a reason such as "hidden".
type PassedOverFile struct{ Path, Reason string }

func (r *Report) passOver(path, reason string) {
	r.PassedOver[reason]++
	r.PassedOverFiles = append(r.PassedOverFiles, PassedOverFile{path, reason})
}

// Count returns the number of findings of a severity.
func (r Report) Count(s Severity) (n int) {
	for i := range r.Findings {
		if r.Findings[i].Severity == s {
			n++
		}
	}
	return n
}
