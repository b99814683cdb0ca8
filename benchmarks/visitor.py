"""A visitor who uploads, clicks and downloads over Streamlit's protocol, without a browser."""

from typing import Any
from urllib.parse import urljoin

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection

_PATIENCE = 900


class Visitor:
    """`drawn` holds the elements of the page that was opened last."""

    def __init__(self, url: str, socket: ClientConnection) -> None:
        self._url, self._socket, self._session = url, socket, ""
        self._http = requests.Session()
        self._http.trust_env = False
        self._link = ("", "")
        self.drawn: list[Element] = []

    def open(self, page: str, query: str, *states: WidgetState) -> None:
        self._link, self.drawn = (page, query), []
        run: Any = {"page_name": page, "query_string": query, "widget_states": {"widgets": states}}
        run["is_history_navigation"] = not states  # which brings an address into the session
        self._ask(BackMsg(rerun_script=run), "script_finished")
        if any(one.HasField("exception") for one in self.drawn):
            raise RuntimeError(f"The page {page}?{query} ended in an uncaught error.")

    @property
    def sent(self) -> int:
        return sum(one.ByteSize() for one in self.drawn)

    @property
    def is_refused(self) -> bool:
        return any(one.alert.format == Alert.ERROR for one in self.drawn)

    def click(self, label: str) -> None:
        """Nothing happens if the page has no such button."""
        for button in [one.button for one in self.drawn if one.button.label == label]:
            self.open(*self._link, WidgetState(id=button.id, trigger_value=True))

    def upload(self, slot: str, name: str, content: bytes) -> None:
        """Nothing happens if the page has no such picker."""
        pickers = [one.file_uploader.id for one in self.drawn]
        for picker in [one for one in pickers if f"upload_{slot}_" in one]:
            request: Any = {"request_id": slot, "file_names": [name], "session_id": self._session}
            answer = self._ask(BackMsg(file_urls_request=request), "file_urls_response")
            urls = answer.file_urls_response.file_urls[0]
            self._http.get(f"{self._url}/_stcore/health")  # for the cookie that an upload repeats
            token = {"X-Xsrftoken": str(self._http.cookies["_streamlit_xsrf"])}
            address = urljoin(self._url, urls.upload_url)
            self._http.put(address, files={name: (name, content)}, headers=token).raise_for_status()
            info = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
            files: Any = {"uploaded_file_info": [info]}
            self.open(*self._link, WidgetState(id=picker, file_uploader_state_value=files))

    def download_all(self) -> None:
        for button in [one for one in self.drawn if one.download_button.deferred_file_id]:
            self.download(button)

    def download(self, button: Element) -> int:
        """The size of the button's file."""
        file = {"file_id": button.download_button.deferred_file_id}
        request: Any = {"request_id": "file", "session_id": self._session, "deferred_file": file}
        answer = self._ask(
            BackMsg(backend_operation_request=request), "backend_operation_response"
        ).backend_operation_response
        if answer.error_msg:
            raise RuntimeError(f"{button.download_button.label}: {answer.error_msg}")
        return len(self._http.get(urljoin(self._url, answer.deferred_file.url)).content)

    def _ask(self, request: BackMsg, awaited: str) -> ForwardMsg:
        self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(bytes(self._socket.recv(_PATIENCE, decode=False)))
            self._session = message.new_session.initialize.session_id or self._session
            if message.WhichOneof("type") == awaited:
                return message
            if message.delta.HasField("new_element"):
                self.drawn.append(message.delta.new_element)
