//! Opens a window on the device that the graphs run on, and another if that device fails.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use eddyline_gpu::Gpu;
use eddyline_graph::Diagnostic;
use eddyline_render::Effect;
use eframe::UserEvent;
use egui::{Context, Ui};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use crate::{Editor, Player, Setting};

/// Runs the editor until its window is closed.
pub fn edit(setting: Setting, effect: Option<Effect>) -> Result<(), Diagnostic> {
    let (mut window, mut gpu) = (Window::new("eddyline".into(), [1440.0, 860.0])?, setting.gpu.clone());
    let mut editor = window.run(&gpu, |context| Editor::new(context, setting, effect), Editor::show)?;
    while let Err(fault) = gpu.check() {
        let advice = editor.keep_work();
        let give_up = || advice.iter().fold(Diagnostic::new(fault.to_string()), Diagnostic::help);
        let fresh = eddyline_render::device::open(Some(&gpu.adapter().to_string()));
        let fresh = fresh.ok().filter(|_| editor.is_worth_reviving()).ok_or_else(give_up)?;
        gpu = fresh.with_target(gpu.target());
        let revive = |context: &Context| editor.revive(context, gpu.clone(), &fault);
        editor = window.run(&gpu, revive, Editor::show).map_err(|_| give_up())?;
    }
    Ok(())
}

/// Runs the player until its window is closed.
pub fn play(setting: Setting, effect: Effect) -> Result<(), Diagnostic> {
    let mut window = Window::new(format!("{} – eddyline", effect.source.name), [1100.0, 720.0])?;
    let gpu = setting.gpu.clone();
    window.run(&gpu, |context| Player::new(context, setting, effect), Player::show)?;
    gpu.check().map_err(|fault| Diagnostic::new(fault.to_string()))
}

/// Whether there may be a display. Only X11 and Wayland can be without one.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

fn refusal(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot open a window: {cause}"))
}

struct Window {
    events: EventLoop<UserEvent>,
    viewport: egui::ViewportBuilder,
}

impl Window {
    fn new(title: String, size: [f32; 2]) -> Result<Self, Diagnostic> {
        let viewport = egui::ViewportBuilder::default()
            .with_title(title)
            .with_app_id("eddyline")
            .with_inner_size(size)
            .with_min_inner_size([800.0, 500.0]);
        let mut events = EventLoop::with_user_event();
        // The usual menu takes Cmd+Q and ends the process at once, before unsaved work can be asked about.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut events, false);
        Ok(Self { events: events.build().map_err(refusal)?, viewport })
    }

    /// Shows an interface until the window is closed or the device fails, and then gives it back.
    fn run<T>(
        &mut self,
        gpu: &Gpu,
        make: impl FnOnce(&Context) -> T,
        show: fn(&mut T, &mut Ui),
    ) -> Result<T, Diagnostic> {
        let (instance, adapter, device, queue) = gpu.handles();
        // A surface that goes stale is set up again until that works, so this thread's errors are no fault of the device.
        let _scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let wgpu_setup = egui_wgpu::WgpuSetupExisting { instance, adapter, device, queue }.into();
        let options = eframe::NativeOptions {
            viewport: self.viewport.clone(),
            wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup, ..Default::default() },
            dithering: false,
            ..Default::default()
        };
        let mut made = None;
        let place = &mut made;
        let create: eframe::AppCreator<'_> = Box::new(move |creation| {
            let state = creation.wgpu_render_state.as_ref().expect("eframe is built with wgpu alone");
            crate::draw_with(&creation.egui_ctx, state.renderer.clone());
            Ok(Box::new(App { interface: place.insert(make(&creation.egui_ctx)), show }))
        });
        let mut gate = Gate { inner: eframe::create_native("eddyline", options, create, &self.events), gpu };
        hushed(gpu, || self.events.run_app_on_demand(&mut gate)).map_err(refusal)?;
        drop(gate);
        made.ok_or_else(|| refusal(format_args!("{} can't draw to this display", gpu.adapter())))
    }
}

/// Once the device has failed, panics are only its echoes, and would bury the message that matters.
fn hushed<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> T {
    let usual = Arc::new(panic::take_hook());
    let (gpu, report) = (gpu.clone(), usual.clone());
    panic::set_hook(Box::new(move |panic| gpu.check().into_iter().for_each(|()| report(panic))));
    let result = work();
    panic::set_hook(Box::new(move |panic| usual(panic)));
    result
}

struct App<'a, T> {
    interface: &'a mut T,
    show: fn(&mut T, &mut Ui),
}

impl<T> eframe::App for App<'_, T> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        (self.show)(self.interface, ui);
    }
}

/// Hands events on to eframe, for as long as the device lasts.
struct Gate<'a> {
    inner: eframe::EframeWinitApplication<'a>,
    gpu: &'a Gpu,
}

impl<'a> Gate<'a> {
    /// egui panics when it draws on a lost device, which may be lost in the middle of a frame.
    fn pass(&mut self, events: &ActiveEventLoop, hand_on: impl FnOnce(&mut eframe::EframeWinitApplication<'a>)) {
        let attempt = || panic::catch_unwind(AssertUnwindSafe(|| hand_on(&mut self.inner))).err();
        let panic = self.gpu.check().is_ok().then(attempt).flatten();
        if self.gpu.check().is_err() {
            events.exit();
        } else if let Some(panic) = panic {
            panic::resume_unwind(panic);
        }
    }
}

impl ApplicationHandler<UserEvent> for Gate<'_> {
    fn window_event(&mut self, events: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        // A surface can be resized only on an idle queue, so other threads wait for that.
        let gpu = self.gpu;
        let _pause = matches!(event, WindowEvent::Resized(_)).then(|| gpu.pause());
        self.pass(events, |app| app.window_event(events, window, event));
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.pass(events, |app| app.resumed(events));
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.pass(events, |app| app.new_events(events, cause));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.pass(events, |app| app.user_event(events, event));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.pass(events, |app| app.about_to_wait(events));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.inner.exiting(events);
    }
}
