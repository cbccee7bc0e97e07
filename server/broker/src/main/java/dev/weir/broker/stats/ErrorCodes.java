package dev.weir.broker.stats;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;

/** Finds the error codes in a response of any API. Kafka's generated classes share no interface for them, only a name. */
record ErrorCodes(List<Method> codes, List<Method> parts) {
    private static final ClassValue<ErrorCodes> OF_CLASS = new ClassValue<>() {
        @Override
        protected ErrorCodes computeValue(Class<?> type) {
            return of(type);
        }
    };

    /** Visits each code that is not NONE, at any depth. */
    static void forEachIn(Object message, IntConsumer visitor) {
        ErrorCodes shape = OF_CLASS.get(message.getClass());
        try {
            for (Method getter : shape.codes) {
                short code = (Short) getter.invoke(message);
                if (code != Errors.NONE.code()) {
                    visitor.accept(code);
                }
            }
            for (Method getter : shape.parts) {
                Object part = getter.invoke(message);
                if (part instanceof Iterable<?> elements) {
                    elements.forEach(element -> forEachIn(element, visitor));
                } else if (part != null) {
                    forEachIn(part, visitor);
                }
            }
        } catch (ReflectiveOperationException bug) {
            throw new IllegalStateException(
                    "Cannot read a " + message.getClass().getSimpleName(), bug);
        }
    }

    private static ErrorCodes of(Class<?> type) {
        Set<String> fields =
                Stream.of(type.getDeclaredFields()).map(Field::getName).collect(Collectors.toSet());
        List<Method> getters = Stream.of(type.getDeclaredMethods())
                .filter(method -> method.getParameterCount() == 0 && fields.contains(method.getName()))
                .toList();
        return new ErrorCodes(
                getters.stream()
                        .filter(getter -> getter.getReturnType() == short.class
                                && getter.getName().endsWith("rrorCode"))
                        .toList(),
                getters.stream()
                        .filter(getter -> holdsCodes(getter.getGenericReturnType()))
                        .toList());
    }

    /** A list names its element as a type argument, and a keyed collection does so in its superclass. */
    private static boolean holdsCodes(Type type) {
        if (type instanceof ParameterizedType list) {
            return holdsCodes(list.getActualTypeArguments()[0]);
        }
        if (!(type instanceof Class<?> plain)) {
            return false;
        }
        if (Iterable.class.isAssignableFrom(plain)) {
            return plain.getGenericSuperclass() != null && holdsCodes(plain.getGenericSuperclass());
        }
        return Message.class.isAssignableFrom(plain)
                && !(OF_CLASS.get(plain).codes.isEmpty()
                        && OF_CLASS.get(plain).parts.isEmpty());
    }
}
