package dev.weir.schemas.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import com.google.type.CalendarPeriodProto;
import com.google.type.ColorProto;
import com.google.type.DateProto;
import com.google.type.DateTimeProto;
import com.google.type.DayOfWeekProto;
import com.google.type.DecimalProto;
import com.google.type.ExprProto;
import com.google.type.FractionProto;
import com.google.type.IntervalProto;
import com.google.type.LatLngProto;
import com.google.type.LocalizedTextProto;
import com.google.type.MoneyProto;
import com.google.type.MonthProto;
import com.google.type.PhoneNumberProto;
import com.google.type.PostalAddressProto;
import com.google.type.QuaternionProto;
import com.google.type.TimeOfDayProto;
import org.jspecify.annotations.Nullable;

/** The files that Confluent's serializers import without registering them. */
final class BuiltInProtos {
    private static final String META = """
            syntax = "proto3";
            package confluent;
            import "google/protobuf/descriptor.proto";
            message Meta { string doc = 1; map<string, string> params = 2; repeated string tags = 3; }
            extend google.protobuf.FileOptions { Meta file_meta = 1088; }
            extend google.protobuf.MessageOptions { Meta message_meta = 1088; }
            extend google.protobuf.FieldOptions { Meta field_meta = 1088; }
            extend google.protobuf.EnumOptions { Meta enum_meta = 1088; }
            extend google.protobuf.EnumValueOptions { Meta enum_value_meta = 1088; }
            """;

    private static final String DECIMAL = """
            syntax = "proto3";
            package confluent.type;
            message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }
            """;

    private BuiltInProtos() {}

    static @Nullable String text(String name) {
        return switch (name) {
            case "confluent/meta.proto" -> META;
            case "confluent/type/decimal.proto", "confluent/types/decimal.proto" -> DECIMAL;
            default -> null;
        };
    }

    static @Nullable FileDescriptor compiled(String name) {
        return switch (name) {
            case "google/protobuf/any.proto" -> AnyProto.getDescriptor();
            case "google/protobuf/api.proto" -> ApiProto.getDescriptor();
            case "google/protobuf/descriptor.proto" -> DescriptorProtos.getDescriptor();
            case "google/protobuf/duration.proto" -> DurationProto.getDescriptor();
            case "google/protobuf/empty.proto" -> EmptyProto.getDescriptor();
            case "google/protobuf/field_mask.proto" -> FieldMaskProto.getDescriptor();
            case "google/protobuf/source_context.proto" -> SourceContextProto.getDescriptor();
            case "google/protobuf/struct.proto" -> StructProto.getDescriptor();
            case "google/protobuf/timestamp.proto" -> TimestampProto.getDescriptor();
            case "google/protobuf/type.proto" -> TypeProto.getDescriptor();
            case "google/protobuf/wrappers.proto" -> WrappersProto.getDescriptor();
            case "google/type/calendar_period.proto" -> CalendarPeriodProto.getDescriptor();
            case "google/type/color.proto" -> ColorProto.getDescriptor();
            case "google/type/date.proto" -> DateProto.getDescriptor();
            case "google/type/datetime.proto" -> DateTimeProto.getDescriptor();
            case "google/type/dayofweek.proto" -> DayOfWeekProto.getDescriptor();
            case "google/type/decimal.proto" -> DecimalProto.getDescriptor();
            case "google/type/expr.proto" -> ExprProto.getDescriptor();
            case "google/type/fraction.proto" -> FractionProto.getDescriptor();
            case "google/type/interval.proto" -> IntervalProto.getDescriptor();
            case "google/type/latlng.proto" -> LatLngProto.getDescriptor();
            case "google/type/localized_text.proto" -> LocalizedTextProto.getDescriptor();
            case "google/type/money.proto" -> MoneyProto.getDescriptor();
            case "google/type/month.proto" -> MonthProto.getDescriptor();
            case "google/type/phone_number.proto" -> PhoneNumberProto.getDescriptor();
            case "google/type/postal_address.proto" -> PostalAddressProto.getDescriptor();
            case "google/type/quaternion.proto" -> QuaternionProto.getDescriptor();
            case "google/type/timeofday.proto" -> TimeOfDayProto.getDescriptor();
            default -> null;
        };
    }
}
