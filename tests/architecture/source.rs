//! What each file of the library defines and imports. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// A path from the crate's root, such as `tui::route`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModulePath(Vec<String>);

impl ModulePath {
    fn parse(text: &str) -> ModulePath {
        ModulePath(text.split("::").map(str::to_owned).collect())
    }

    pub fn top(&self) -> Option<&str> {
        self.0.first().map(String::as_str)
    }

    pub fn is_within(&self, other: &str) -> bool {
        self.0.starts_with(&ModulePath::parse(other).0)
    }

    pub fn is_inside(&self, other: &ModulePath) -> bool {
        self.0.starts_with(&other.0)
    }

    /// Whether one of the two is inside the other.
    pub fn is_related_to(&self, other: &ModulePath) -> bool {
        self.is_inside(other) || other.is_inside(self)
    }

    /// The module at this depth that it is in, or itself if it is not so deep.
    pub fn up_to(&self, depth: usize) -> ModulePath {
        ModulePath(self.0.iter().take(depth).cloned().collect())
    }

    fn child(&self, name: &str) -> ModulePath {
        ModulePath([&self.0[..], &[name.to_owned()]].concat())
    }

    fn parent(&self) -> ModulePath {
        ModulePath(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("::"))
    }
}

/// One file.
#[derive(Default)]
pub struct Module {
    pub path: ModulePath,
    pub methods_called: BTreeSet<String>,
    pub awaits: bool,
    /// Every path that it names, as written.
    paths: BTreeSet<Vec<String>>,
    /// The names that `use` brings in, and their paths.
    used: BTreeMap<String, Vec<String>>,
}

impl Module {
    pub fn uses_library(&self, library: &str) -> bool {
        self.paths
            .iter()
            .any(|path| path.len() > 1 && path[0] == library)
    }

    /// Whether some path in it has this name among its parts.
    pub fn mentions(&self, name: &str) -> bool {
        self.paths.iter().flatten().any(|part| part == name)
    }

    fn add_use(&mut self, mut path: Vec<String>, tree: &UseTree) {
        let (item, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree);
                }
                return;
            }
            UseTree::Glob(_) => ("*".to_owned(), "*".to_owned()),
            UseTree::Name(item) => (item.ident.to_string(), item.ident.to_string()),
            UseTree::Rename(item) => (item.ident.to_string(), item.rename.to_string()),
        };
        path.push(item);
        self.used.entry(name).or_insert(path.clone());
        self.paths.insert(path);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let says_test = |attribute: &Attribute| {
        attribute
            .parse_args::<syn::Ident>()
            .is_ok_and(|word| word == "test")
    };
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("cfg") && says_test(attribute))
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(item) if is_for_tests(&item.attrs) => return,
            Item::Use(item) => self.add_use(Vec::new(), &item.tree),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.insert(
                path.segments
                    .iter()
                    .map(|segment| segment.ident.to_string())
                    .collect(),
            );
        }
        visit::visit_path(self, path);
    }

    /// A macro's arguments have a syntax of its own, so they are read as words.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
            self.awaits |= word == "await";
            if word.contains("::") {
                self.paths.insert(ModulePath::parse(word).0);
            }
        }
        visit::visit_macro(self, call);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.methods_called.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_await(&mut self, expression: &syn::ExprAwait) {
        self.awaits = true;
        visit::visit_expr_await(self, expression);
    }
}

#[derive(Default)]
pub struct Source(BTreeMap<ModulePath, Module>);

impl Source {
    pub fn read() -> Source {
        let mut source = Source::default();
        source.read_folder(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
            &ModulePath::default(),
        );
        source
    }

    /// From pairs of a module's path and its text.
    pub fn parse<const N: usize>(files: [(&str, &str); N]) -> Source {
        let mut source = Source::default();
        for (path, text) in files {
            source.add(ModulePath::parse(path), text);
        }
        source
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.0.values()
    }

    /// The other files that define what a module names.
    pub fn imports_of(&self, module: &Module) -> BTreeSet<ModulePath> {
        self.resolve_all(module, true)
    }

    /// The same, but what one layer re-exports from another counts as its own.
    pub fn layers_imported_by(&self, module: &Module) -> BTreeSet<ModulePath> {
        self.resolve_all(module, false)
    }

    fn resolve_all(&self, module: &Module, crosses_layers: bool) -> BTreeSet<ModulePath> {
        let targets = module
            .paths
            .iter()
            .filter_map(|path| self.resolve(&module.path, path, crosses_layers));
        targets.filter(|target| *target != module.path).collect()
    }

    /// The file that defines what `path` names in `from`. `None` if it is not in this crate.
    fn resolve(
        &self,
        from: &ModulePath,
        path: &[String],
        crosses_layers: bool,
    ) -> Option<ModulePath> {
        let mut current = from.clone();
        for (index, name) in path.iter().enumerate() {
            current = match name.as_str() {
                "crate" => ModulePath::default(),
                "super" => current.parent(),
                "self" => current,
                _ if self.0.contains_key(&current.child(name)) => current.child(name),
                _ => {
                    let re_export = self
                        .0
                        .get(&current)
                        .and_then(|module| module.used.get(name));
                    return match re_export {
                        Some(used) if index > 0 && used[0] == "crate" && !crosses_layers => {
                            Some(current)
                        }
                        Some(used) if used[0] != *name => self.resolve(
                            &current,
                            &[used, &path[index + 1..]].concat(),
                            crosses_layers,
                        ),
                        _ => (index > 0).then_some(current),
                    };
                }
            };
        }
        Some(current)
    }

    fn read_folder(&mut self, folder: &Path, parent: &ModulePath) {
        for entry in fs::read_dir(folder).unwrap() {
            let file = entry.unwrap().path();
            let name = file.file_stem().unwrap().to_str().unwrap();
            if file.is_dir() {
                self.read_folder(&file, &parent.child(name));
                continue;
            }
            let path = match name {
                _ if file.extension().is_none_or(|extension| extension != "rs") => continue,
                "main" | "tests" | "testing" | "simulation" => continue,
                "lib" | "mod" => parent.clone(),
                _ => parent.child(name),
            };
            self.add(path, &fs::read_to_string(&file).unwrap());
        }
    }

    fn add(&mut self, path: ModulePath, text: &str) {
        let mut module = Module {
            path: path.clone(),
            ..Module::default()
        };
        module.visit_file(&syn::parse_file(text).unwrap());
        self.0.insert(path, module);
    }
}
