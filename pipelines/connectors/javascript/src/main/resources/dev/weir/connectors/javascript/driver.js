// Runs inside the engine. It gives a script the objects benthos, console and require, and calls it for each message.
const { parse, stringify, rawJSON } = JSON;
const invoke = java_invoke;
for (const name of ["Javy", "plugin", "java_invoke", "weirHost", "quickjs4j_engine"]) delete globalThis[name];

function host(name, ...values) {
  const answer = parse(invoke("weirHost", "call", stringify([name, values.map(String)])));
  if (answer.error !== undefined) throw new Error(answer.error);
  return answer.value;
}

Object.defineProperty(BigInt.prototype, "toJSON", { value() { return rawJSON(String(this)); }, writable: true });

// An integer that a float would round becomes a BigInt. A number beyond all floats passes through as it is.
function exactly(key, value, { source }) {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  return /^-?\d+$/.test(source) ? BigInt(source) : Number.isFinite(value) ? value : rawJSON(source);
}

function given(value) {
  if (value === undefined) throw new TypeError("an argument is undefined");
  return value;
}

// The content as the script has it, which it may change in place.
let document;

function storeDocument() {
  if (document) host("setJson", given(stringify(document.value)), document.wasSet);
}

globalThis.benthos = {
  v0_msg_as_string() {
    storeDocument();
    return host("text");
  },
  v0_msg_set_string(text) {
    host("setText", given(text));
    document = undefined;
  },
  v0_msg_as_structured() {
    if (!document) {
      const { text, mayHaveLargeNumbers } = host("json");
      document = { value: mayHaveLargeNumbers ? parse(text, exactly) : parse(text), wasSet: false };
    }
    return document.value;
  },
  v0_msg_set_structured(value) {
    document = { value: given(value), wasSet: true };
  },
  v0_msg_exists_meta: (name) => host("meta", given(name)) !== null,
  v0_msg_get_meta(name) {
    const value = host("meta", given(name));
    if (value === null) throw new Error(`the message has no metadata '${name}'`);
    return value;
  },
  v0_msg_set_meta(name, value) {
    if (typeof value === "string") host("setMeta", given(name), value);
    else host("setMetaJson", given(name), given(stringify(value)));
  },
  v0_fetch: (url, headers = {}, method = "GET", body = "") =>
    host("fetch", given(url), method || "GET", body, ...Object.entries(headers).flat()),
};

const shown = (value) => (typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value));
const logAt = (level) => (first = "", ...rest) => {
  const start = typeof first === "string" ? first.replace(/%[sdj]/g, (mark) => (rest.length ? shown(rest.shift()) : mark)) : shown(first);
  host(level, [start, ...rest.map(shown)].join(" "));
};
globalThis.console = { debug: logAt("DEBUG"), log: logAt("INFO"), info: logAt("INFO"), warn: logAt("WARN"), error: logAt("ERROR") };

const modules = new Map();
let mayUsePromises = false;

function compile(source, ...parameters) {
  mayUsePromises ||= source.mayUsePromises;
  return new Function(...parameters, source.text);
}

function load(path) {
  if (!modules.has(path)) {
    const source = host("module", path);
    const module = { exports: {} };
    modules.set(path, module);
    try {
      if (path.endsWith(".json")) module.exports = parse(source.text, exactly);
      else {
        compile(source, "exports", "require", "module", "__filename", "__dirname")
          .call(module.exports, module.exports, requireFrom(source.directory), module, path, source.directory);
      }
    } catch (error) {
      modules.delete(path);
      throw error;
    }
  }
  return modules.get(path);
}

function requireFrom(directory) {
  const known = new Map([["console", { exports: console }]]);
  return (name) => {
    if (!known.has(name)) known.set(name, load(host("resolve", name, directory)));
    return known.get(name).exports;
  };
}

// The engine puts two lines before the text of a function, and none before that of an eval.
let linesBefore = 2;

function described(error) {
  // A frame of the script has a name. One without is a place in a text that was being parsed, which may be JSON.
  const stack = error?.stack ?? "";
  const line = /\(<input>:(\d+)/.exec(stack) ?? /<input>:(\d+)/.exec(stack);
  return shown(error) + (line && modules.size === 0 ? ` (line ${line[1] - linesBefore})` : "");
}

globalThis.weirCheck = () => {
  try {
    new Function(host("script"));
  } catch (error) {
    host("failed", described(error));
  }
};

let script;
let turn;

function attempt(step) {
  try {
    step();
  } catch (error) {
    turn.failure ??= { error };
  }
}

function finish() {
  if (!turn.failure) attempt(storeDocument);
  const error = turn.failure?.error;
  document = undefined;
  // The engine throws null if it lacks the memory even for an error.
  if (error === null || error?.message === "out of memory") host("exhausted");
  else if (turn.failure) host("failed", described(error));
  else host("finished");
}

// The engine settles promises only when this returns. Weir then calls it again, and it finishes the message.
globalThis.weirServe = () => {
  if (!script) {
    const source = host("script");
    globalThis.require = requireFrom(source.directory);
    script = compile(source);
    if (source.mayUsePromises) {
      // Only eval gives the value of the last statement, and so the failure of an async function that is called there.
      linesBefore = 0;
      const evaluate = new Function("return eval(arguments[0])");
      script = () => Promise.resolve(evaluate(source.text)).catch((error) => (turn.failure ??= { error }));
    }
  }
  do {
    if (turn) finish();
    host("next");
    turn = {};
    attempt(script);
  } while (!mayUsePromises);
};
