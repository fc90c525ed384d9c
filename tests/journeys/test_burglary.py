from PySide6.QtWidgets import QApplication

from bneditor.ui.kit.text import Type


def text_painted_on(ui, name, monkeypatch):
    """The strings that reach the painter when one node is drawn."""
    painted, draw = [], Type.draw

    def record(self, painter, x, middle, text, align=0):
        painted.append(text)
        draw(self, painter, x, middle, text, align)

    with monkeypatch.context() as patch:
        patch.setattr(Type, "draw", record)
        item = ui.item(name)
        ui.canvas.viewport().grab(ui.canvas.mapFromScene(item.sceneBoundingRect()).boundingRect())
    return painted


def test_build_observe_save_and_reopen(ui, open_window, tmp_path, monkeypatch):
    dialogs = []
    QApplication.instance().focusWindowChanged.connect(dialogs.append)

    for name, x in (("Burglary", -180), ("Earthquake", 180)):
        ui.double_click(ui.at(x, -190))
        ui.type(f"{name}\n")
    ui.drag(ui.handle("Burglary"), ui.at(0, 0))
    ui.type("Alarm\n")
    ui.drag(ui.handle("Earthquake"), ui.centre("Alarm"))
    for name, x in (("John calls", -180), ("Mary calls", 180)):
        ui.drag(ui.handle("Alarm"), ui.at(x, 190))
        ui.type(f"{name}\n")

    for name, numbers in {
        "Burglary": [".001"],
        "Earthquake": ["0,002"],
        "Alarm": ["95%", "0.94", "0.29", "1/1000"],
        "John calls": ["0.9", "0.05"],
        "Mary calls": ["0.7", "0.01"],
    }.items():
        ui.double_click(ui.name(name))
        ui.type("".join(f"{number}\n\n" for number in numbers))

    ui.click(ui.name("Burglary"))
    ui.click(ui.state("John calls", "true"))
    ui.click(ui.state("Mary calls", "true"))

    QApplication.instance().focusWindowChanged.disconnect(dialogs.append)
    assert text_painted_on(ui, "Burglary", monkeypatch)[:3] == ["Burglary", "true", "28.4%"]
    assert ui.gestures <= 25
    assert dialogs == [] and ui.messages == []
    assert ui.model.network.parameter_count == 10

    ui.keys("Ctrl+S")
    ui.choose_file(tmp_path / "burglary")
    built = ui.session.model_to_save
    assert ui.window.windowTitle().startswith("burglary.json") and not ui.window.isWindowModified()
    ui.keys("Ctrl+W")

    again = open_window()
    again.keys("Ctrl+O")
    again.choose_file(tmp_path / "burglary.json")
    assert again.session.model_to_save == built
    assert again.model.findings == {"John calls": "true", "Mary calls": "true"}
    assert text_painted_on(again, "Burglary", monkeypatch)[:3] == ["Burglary", "true", "28.4%"]
