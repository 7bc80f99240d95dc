package main

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
)

// store stands in for etcd, and holds at most one object. A dry run only reads.
type store struct {
	storage.Interface
	codec runtime.Codec
	held  []byte
}

func newStore(kind schema.GroupVersionKind) *store {
	version := kind.GroupVersion()
	if version.Group == "autoscaling" {
		version.Version = "v2"
	}
	codecs := legacyscheme.Codecs
	format, _ := runtime.SerializerInfoForMediaType(codecs.SupportedMediaTypes(), runtime.ContentTypeProtobuf)
	return &store{codec: codecs.CodecForVersions(format.Serializer, format.Serializer, version, runtime.InternalGroupVersioner)}
}

func (s *store) Versioner() storage.Versioner { return storage.APIObjectVersioner{} }

func (s *store) ReadinessCheck() error { return nil }

func (s *store) Get(_ context.Context, key string, _ storage.GetOptions, into runtime.Object) error {
	if s.held == nil {
		return storage.NewKeyNotFoundError(key, 0)
	}
	if err := runtime.DecodeInto(s.codec, s.held, into); err != nil {
		return err
	}
	return s.Versioner().UpdateObject(into, 1)
}

func (s *store) GetRESTOptions(resource schema.GroupResource, _ runtime.Object) (generic.RESTOptions, error) {
	return generic.RESTOptions{
		StorageConfig:  (&storagebackend.Config{Codec: s.codec}).ForResource(resource),
		ResourcePrefix: resource.Resource,
		Decorator: func(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object,
			func() runtime.Object, storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
		) (storage.Interface, factory.DestroyFunc, error) {
			return s, func() {}, nil
		},
	}, nil
}
