"""Work on another thread may end at any moment in the life of the dialog that began it."""

import threading

from PySide6.QtCore import QObject
from shiboken6 import delete, isValid

from app.core.threads import post, run_on_thread
from tests.app.driver import wait_until


def test_a_result_comes_back_on_the_thread_of_the_window(qtbot):
    owner, threads = QObject(), []
    run_on_thread(owner, lambda: None, lambda _: threads.append(threading.current_thread()))
    wait_until(lambda: threads)
    assert threads == [threading.main_thread()]


def test_a_dialog_may_close_while_results_are_being_posted(qtbot):
    def post_until_closed(begun, owner):
        while isValid(owner):
            post(lambda: delivered.append("too late"), owner)
            begun.set()

    delivered = []
    for _ in range(300):
        owner, begun = QObject(), threading.Event()
        poster = threading.Thread(target=post_until_closed, args=(begun, owner))
        poster.start()
        begun.wait()
        delete(owner)
        poster.join()
    survivor = QObject()
    post(lambda: delivered.append("last"), survivor)
    wait_until(lambda: delivered)
    assert delivered == ["last"]
