package workbook.cluster.internal.compute;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.function.UnaryOperator;

/** Deserializes objects of an application's classes. The bytes must already be authenticated. Not thread-safe. */
final class ApplicationObjectInput extends ObjectInputStream {
    private final ClassLoader classLoader;
    private final UnaryOperator<Object> resolver;

    /** Each deserialized object is replaced with the result of {@code resolver}. */
    ApplicationObjectInput(InputStream in, ClassLoader classLoader, UnaryOperator<Object> resolver) throws IOException {
        super(in);
        this.classLoader = classLoader;
        this.resolver = resolver;
        enableResolveObject(true);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass descriptor) throws ClassNotFoundException {
        Class<?> primitive = Class.forPrimitiveName(descriptor.getName());
        return primitive != null ? primitive : Class.forName(descriptor.getName(), false, classLoader);
    }

    @Override
    protected Object resolveObject(Object object) {
        return resolver.apply(object);
    }
}
