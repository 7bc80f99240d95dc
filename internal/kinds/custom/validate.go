package custom

import (
	"context"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// check is the validation of one write. Package request has checked the metadata by then.
type check struct {
	*report.Collector
	schema *compiled
	// obj and old are whole objects. For a create, old is nil.
	obj, old map[string]any
	// unchanged finds the values whose errors an update may keep (ratcheting). It is nil if it may keep none.
	unchanged *common.CorrelatedObject
}

func (v *Version) newCheck(c *report.Collector, obj, old *rules.Untyped, ratchets bool) *check {
	// Schemas and rules see the name that the server has generated. Typed clients leave the type empty.
	whole := func(u rules.Untyped) map[string]any {
		u.SetGroupVersionKind(v.Kind.GroupVersionKind)
		u.Name, u.ManagedFields = meta.Name(&u.ObjectMeta), nil
		return u.Map()
	}
	k := &check{Collector: c, schema: v.compiled(), obj: whole(*obj)}
	if old == nil {
		return k
	}
	if k.old = whole(*old); ratchets && c.On(feature.CRDValidationRatcheting) {
		k.unchanged = common.NewCorrelatedObject(k.obj, k.old, &model.Structural{Structural: k.schema.structural})
	}
	return k
}

func (v *Version) validate(c *report.Collector, obj, old *rules.Untyped) {
	k := v.newCheck(c, obj, old, true)
	k.values(nil, k.schema.checkersFor(c.Features).whole, k.obj, k.old, k.unchanged)
	if c.On(feature.NumberFormats) {
		k.ranges(report.Root(noPath), "", k.schema.structural, k.obj, k.unchanged)
	}
	if scale := v.scalePaths(); scale != nil {
		scale.checkSpec(c, k.obj)
		scale.checkStatus(c, k.obj)
	}
	k.add(validateEmbedded(k.obj, k.schema.structural))
	k.listTypes()
	k.rules()
}

func (v *Version) validateStatus(c *report.Collector, obj, old *rules.Untyped) {
	stored := *obj
	stored.ObjectMeta = old.ObjectMeta
	k := v.newCheck(c, &stored, old, c.On(feature.StatusRatcheting))
	if status, sent := k.obj["status"]; sent {
		k.values(field.NewPath("status"), k.schema.checkersFor(c.Features).status, status, k.old["status"], k.unchanged.Key("status"))
		if c.On(feature.NumberFormats) {
			k.ranges(report.Root("status"), "status", schemaOfField(k.schema.structural, "status"), status, k.unchanged.Key("status"))
		}
	}
	if scale := v.scalePaths(); scale != nil {
		scale.checkStatus(c, k.obj)
	}
	k.listTypes()
	k.rules()
}

func (k *check) values(p *field.Path, checker validation.SchemaValidator, value, old any, unchanged *common.CorrelatedObject) {
	var errs field.ErrorList
	switch {
	case checker == nil:
	case unchanged == nil:
		errs = validation.ValidateCustomResource(p, value, checker)
	default:
		errs = validation.ValidateCustomResourceUpdate(p, value, old, checker, validation.WithRatcheting(unchanged))
	}
	k.add(slices.DeleteFunc(errs, isRangeError))
}

// listTypes finds repeats in sets and in lists with keys. One repeat in the old object excuses all.
func (k *check) listTypes() {
	repeats := listtype.ValidateListSetsAndMaps(nil, k.schema.structural, k.obj)
	if len(repeats) > 0 && len(listtype.ValidateListSetsAndMaps(nil, k.schema.structural, k.old)) == 0 {
		k.add(repeats)
	}
}

func (k *check) add(errs field.ErrorList) { addErrors(k.Collector, errs, k.objectPath) }

// validateEmbedded bridges the context that the function has gained since v0.34.
func validateEmbedded(obj map[string]any, s *structuralschema.Structural) field.ErrorList {
	if validate, ok := any(objectmeta.Validate).(func(*field.Path, any, *structuralschema.Structural, bool) field.ErrorList); ok {
		return validate(nil, obj, s, false)
	}
	validate := any(objectmeta.Validate).(func(context.Context, *field.Path, any, *structuralschema.Structural, bool) field.ErrorList)
	return validate(context.Background(), nil, obj, s, false)
}

// hasShapeError reports whether a value is missing, of the wrong type or too large. Rules
// count on those checks for their types and their cost, so the server does not run them then.
func hasShapeError(errs field.ErrorList) bool {
	shape := []field.ErrorType{field.ErrorTypeRequired, field.ErrorTypeTypeInvalid, field.ErrorTypeNotSupported, field.ErrorTypeTooLong, field.ErrorTypeTooMany}
	return slices.ContainsFunc(errs, func(err *field.Error) bool { return slices.Contains(shape, err.Type) })
}
