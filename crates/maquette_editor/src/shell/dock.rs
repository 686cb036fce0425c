//! Which panel is where, and that arrangement in a form that can be remembered.

use egui::{Id, Response, Ui, WidgetInfo, WidgetText, WidgetType};
use egui_dock::{DockArea, DockState, Node, NodeIndex, Split, TabViewer, Tree};
use serde::{Deserialize, Serialize};

use crate::theme::{self, icon};

/// A panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Tab {
    Hierarchy,
    Assets,
    Viewport,
    Inspector,
    Problems,
    Conflicts,
    Output,
}

impl Tab {
    pub const ALL: [Self; 7] =
        [Self::Hierarchy, Self::Assets, Self::Viewport, Self::Inspector, Self::Problems, Self::Conflicts, Self::Output];

    fn icon(self) -> &'static str {
        match self {
            Self::Hierarchy => icon::TREE_VIEW,
            Self::Assets => icon::FOLDER_SIMPLE,
            Self::Viewport => icon::CUBE_FOCUS,
            Self::Inspector => icon::SLIDERS_HORIZONTAL,
            Self::Problems => icon::WARNING,
            Self::Conflicts => icon::GIT_MERGE,
            Self::Output => icon::TERMINAL_WINDOW,
        }
    }
}

/// An arrangement of the panels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Layout {
    Tabs(Vec<Tab>),
    /// The share of the left part, and the two parts.
    Beside(f32, Box<[Layout; 2]>),
    /// The share of the upper part, and the two parts.
    Above(f32, Box<[Layout; 2]>),
}

impl Default for Layout {
    fn default() -> Self {
        let tabs = |tabs: &[Tab]| Self::Tabs(tabs.to_vec());
        let left = Self::Above(0.6, [tabs(&[Tab::Hierarchy]), tabs(&[Tab::Assets])].into());
        let middle =
            Self::Above(0.79, [tabs(&[Tab::Viewport]), tabs(&[Tab::Problems, Tab::Conflicts, Tab::Output])].into());
        Self::Beside(0.2, [left, Self::Beside(0.71, [middle, tabs(&[Tab::Inspector])].into())].into())
    }
}

impl Layout {
    /// Lists its panels, unless a part of it has none.
    fn collect(&self, all: &mut Vec<Tab>) -> bool {
        match self {
            Self::Tabs(tabs) => {
                all.extend(tabs);
                !tabs.is_empty()
            }
            Self::Beside(_, parts) | Self::Above(_, parts) => parts.iter().all(|part| part.collect(all)),
        }
    }

    fn has_each_panel_once(&self) -> bool {
        let mut all = Vec::new();
        let is_sound = self.collect(&mut all);
        all.sort();
        is_sound && all == Tab::ALL
    }

    fn build(&self, tree: &mut Tree<Tab>, at: NodeIndex) {
        let (split, share, parts) = match self {
            Self::Tabs(tabs) => return tree[at] = Node::leaf_with(tabs.clone()),
            Self::Beside(share, parts) => (Split::Right, share, parts),
            Self::Above(share, parts) => (Split::Below, share, parts),
        };
        let places = tree.split(at, split, share.clamp(0.05, 0.95), Node::leaf(Tab::Viewport));
        parts.iter().zip(places).for_each(|(part, at)| part.build(tree, at));
    }

    fn of(tree: &Tree<Tab>, at: NodeIndex) -> Self {
        let parts = || Box::new([Self::of(tree, at.left()), Self::of(tree, at.right())]);
        match tree.iter().nth(at.0) {
            Some(Node::Leaf(leaf)) => Self::Tabs(leaf.tabs.clone()),
            Some(Node::Horizontal(split)) => Self::Beside(split.fraction, parts()),
            Some(Node::Vertical(split)) => Self::Above(split.fraction, parts()),
            Some(Node::Empty) | None => Self::Tabs(Vec::new()),
        }
    }
}

/// The docked panels. They can be moved and resized, but not closed.
pub(crate) struct Dock(DockState<Tab>);

impl Dock {
    /// A layout that lacks a panel, as one from another version may, gives way to the default.
    pub fn new(layout: &Layout) -> Self {
        let mut state = DockState::new(vec![Tab::Viewport]);
        let layout = Some(layout).filter(|layout| layout.has_each_panel_once()).cloned().unwrap_or_default();
        layout.build(state.main_surface_mut(), NodeIndex::root());
        Self(state)
    }

    pub fn layout(&self) -> Layout {
        Layout::of(self.0.main_surface(), NodeIndex::root())
    }

    /// Brings a panel to the front of its tabs.
    pub fn show(&mut self, tab: Tab) {
        _ = self.0.find_tab(&tab).map(|path| self.0.set_active_tab(path));
    }

    /// Draws the panels that are in front. `count` is the number beside a panel's title.
    pub fn ui(&mut self, ui: &mut Ui, count: &dyn Fn(Tab) -> usize, draw: &mut dyn FnMut(&mut Ui, Tab)) {
        DockArea::new(&mut self.0)
            .style(theme::dock_style(ui.style()))
            .show_close_buttons(false)
            .tab_context_menus(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut Viewer { count, draw });
    }
}

struct Viewer<'a> {
    count: &'a dyn Fn(Tab) -> usize,
    draw: &'a mut dyn FnMut(&mut Ui, Tab),
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::new(("tab", *tab))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match (self.count)(*tab) {
            0 => format!("{}  {tab:?}", tab.icon()).into(),
            count => format!("{}  {tab:?}  {count}", tab.icon()).into(),
        }
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        (self.draw)(ui, *tab);
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &Response) {
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{tab:?} panel")));
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
