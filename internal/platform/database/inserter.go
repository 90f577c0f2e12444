package database

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"gorm.io/gorm/schema"
)

// Inserter returns a function that makes the INSERT of one or more rows of a gorm model. Unlike gorm's, its text does not
// depend on how many there are, so PostgreSQL plans it once.
//
// Every column that gorm may create is set, so the model must leave none to a default. To insert several rows, a string
// whose column is not text needs a tag such as `gorm:"type:uuid"`.
func Inserter[Row any]() func(...*Row) Statement {
	// The model is read on first use, since a hook never needs it.
	model := sync.OnceValue(func() *insert { return newInsert(new(Row)) })
	return func(rows ...*Row) Statement {
		if len(rows) == 1 {
			return model().ofOne(reflect.ValueOf(rows[0]))
		}
		return model().ofMany(reflect.ValueOf(rows))
	}
}

type insert struct {
	fields []*schema.Field
	// one takes a value for each field, and many an array.
	one, many string
}

var sqlTypes = map[schema.DataType]string{
	schema.String: "text", schema.Bool: "boolean", schema.Int: "bigint", schema.Time: "timestamptz", schema.Bytes: "bytea",
}

func newInsert(row any) *insert {
	model, err := schema.Parse(row, &sync.Map{}, schema.NamingStrategy{})
	if err != nil {
		panic(err)
	}
	var (
		s                       insert
		columns, values, arrays []string
	)
	for _, name := range model.DBNames {
		field := model.FieldsByDBName[name]
		if !field.Creatable {
			continue
		}
		s.fields, columns = append(s.fields, field), append(columns, name)
		value := fmt.Sprint("$", len(s.fields))
		array := fmt.Sprintf("unnest(%s::%s[])", value, sqlTypes[field.GORMDataType])
		if columnType := field.TagSettings["TYPE"]; columnType != "" {
			array += "::" + columnType
		}
		values, arrays = append(values, value), append(arrays, array)
	}
	into := fmt.Sprintf("INSERT INTO %s (%s) ", model.Table, strings.Join(columns, ", "))
	s.one, s.many = into+"VALUES ("+strings.Join(values, ", ")+")", into+"SELECT "+strings.Join(arrays, ", ")
	return &s
}

// A named string type is passed as a string, which the driver is much quicker to encode.

func (s *insert) ofOne(row reflect.Value) Statement {
	args := make([]any, len(s.fields))
	for i, field := range s.fields {
		if value := field.ReflectValueOf(context.Background(), row); value.Kind() == reflect.String {
			args[i] = value.String()
		} else {
			args[i] = value.Interface()
		}
	}
	return Statement{SQL: s.one, Args: args}
}

func (s *insert) ofMany(rows reflect.Value) Statement {
	args := make([]any, len(s.fields))
	for i, field := range s.fields {
		element := field.FieldType
		if element.Kind() == reflect.String {
			element = reflect.TypeFor[string]()
		}
		column := reflect.MakeSlice(reflect.SliceOf(element), rows.Len(), rows.Len())
		for n := range rows.Len() {
			if value := field.ReflectValueOf(context.Background(), rows.Index(n)); value.Kind() == reflect.String {
				column.Index(n).SetString(value.String())
			} else {
				column.Index(n).Set(value)
			}
		}
		args[i] = column.Interface()
	}
	return Statement{SQL: s.many, Args: args}
}
